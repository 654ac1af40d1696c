"""Compares the default hand tracker with the mediapipe package, on the same clips in turn.

python benchmarks/tracker.py CLIPS --mediapipe-python PYTHON
"""

import os
import pickle
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import click
import cv2
import numpy as np
from msgspec.structs import replace

from signwire.downloads import hand_networks
from signwire.hands.geometry import Sighting
from signwire.hands.tracking import Tracker, open_tracker
from signwire.hands.tracking.comparing import palms_apart
from signwire.settings import Settings
from signwire.video.reading import read_video

MAX_HANDS = 2
# mediapipe reports to Google, so it runs in a network namespace that leads nowhere.
OFFLINE = ("unshare", "--map-root-user", "--net")
_PEER = "import sys; from benchmarks.tracker import serve_peer; serve_peer(*sys.argv[1:])"
_HEADINGS = "clip", "frames", "ours ms", "peer ms", "ratio", "found", "apart"
_ROW = "{:<36}" + "{:>9}" * 6


@dataclass
class Run:
    """What one tracker saw in each frame, and the CPU time of all its threads."""

    frames: list[list[Sighting]] = field(default_factory=list)
    cpu_s: float = 0.0

    def __add__(self, other: "Run") -> "Run":
        return Run(self.frames + other.frames, self.cpu_s + other.cpu_s)


def run(tracker: Tracker, clip: Path) -> Run:
    tracker.reset()
    result = Run()
    for seconds, image in read_video(clip):
        start = time.process_time()
        result.frames.append(tracker.track(image, seconds))
        result.cpu_s += time.process_time() - start
    return result


def can_go_offline() -> bool:
    if not shutil.which(OFFLINE[0]):
        return False
    return subprocess.run([*OFFLINE, "true"], capture_output=True).returncode == 0


def run_peer(python: Path, clip: Path, settings: Settings) -> Run:
    hand_networks(settings)  # The peer cannot fetch them.
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "run.pickle")
        peer = subprocess.run(
            [*OFFLINE, python.absolute(), "-c", _PEER, clip.absolute(), output],
            cwd=Path(__file__).parents[1],
            env=os.environ | replace(settings, tracker="mediapipe").variables(),
            capture_output=True,
            text=True,
        )
        if peer.returncode:
            raise click.ClickException(f"mediapipe failed on {clip}:\n{peer.stderr}")
        return Run(*pickle.loads(output.read_bytes()))


def serve_peer(clip: str, output: str) -> None:
    with closing(open_tracker(Settings.load(), max_hands=MAX_HANDS)) as tracker:
        result = run(tracker, Path(clip))
    Path(output).write_bytes(pickle.dumps((result.frames, result.cpu_s)))


def share_found(ours: Run, peer: Run) -> float:
    """Of the frames in which the peer has a hand, the share in which we have one."""
    pairs = zip(ours.frames, peer.frames, strict=True)
    return _mean([bool(hands) for hands, peer_hands in pairs if peer_hands])


def mean_palms_apart(ours: Run, peer: Run) -> float:
    pairs = zip(ours.frames, peer.frames, strict=True)
    return _mean([gap for hands, peer_hands in pairs for gap in _gaps(hands, peer_hands)])


def _gaps(hands: list[Sighting], peer_hands: list[Sighting]) -> Iterator[float]:
    """Pairs the nearest hands first. No pair is left out for being far apart."""
    gaps = np.array([[palms_apart(a, b) for b in peer_hands] for a in hands])
    for _ in range(min(len(hands), len(peer_hands))):
        row, column = np.unravel_index(gaps.argmin(), gaps.shape)
        yield float(gaps[row, column])
        gaps[row, :] = gaps[:, column] = np.inf


def _mean(values: list[float]) -> float:
    return sum(values) / len(values) if values else np.nan


def _row(name: str, ours: Run, peer: Run) -> str:
    count = len(ours.frames)
    return _ROW.format(
        name,
        count,
        *(f"{1000 * each.cpu_s / count:.2f}" for each in (ours, peer)),
        f"{peer.cpu_s / ours.cpu_s:.2f}x",
        f"{share_found(ours, peer):.1%}".replace("nan%", "-"),
        f"{mean_palms_apart(ours, peer):.1%}".replace("nan%", "-"),
    )


@click.command(help="Prints CPU time a frame, and agreement, for each .mp4 under FOLDER.")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--mediapipe-python",
    required=True,
    envvar="SIGNWIRE_TEST_MEDIAPIPE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A Python that has signwire[mediapipe].",
)
@click.option("--int8/--f32", default=None, help="By default, chosen by the processor.")
def main(folder: Path, mediapipe_python: Path, int8: bool | None) -> None:
    # Here, so that the peer's process, which imports this module, does not load OpenVINO.
    from signwire.hands.tracking.fast import FastTracker
    from signwire.hands.tracking.loading import load_networks

    clips = sorted(folder.rglob("*.mp4"))
    if not clips:
        raise click.ClickException(f"There is no .mp4 file under {folder}")
    if not can_go_offline():
        raise click.ClickException("mediapipe is only run offline, which needs Linux's unshare")
    settings = Settings.load()
    cv2.setNumThreads(1)
    tracker = FastTracker(*load_networks(settings, int8=int8), MAX_HANDS)
    all_ours, all_peer = Run(), Run()
    click.echo(_ROW.format(*_HEADINGS))
    for clip in clips:
        ours, peer = run(tracker, clip), run_peer(mediapipe_python, clip, settings)
        click.echo(_row(str(clip.relative_to(folder)), ours, peer))
        all_ours, all_peer = all_ours + ours, all_peer + peer
    click.echo(_row("total", all_ours, all_peer))


if __name__ == "__main__":
    main()
