"""Signwire and the mediapipe package in turn on the same clips. See docs/speed.md.

python -m benchmarks.speed CLIPS --mediapipe-python PYTHON [--only ROWS]...
"""

import resource
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click
import cv2
import numpy as np

from benchmarks.playing import SIGNWIRE, Playing, play, play_as_a_page
from benchmarks.tracker import (
    MAX_HANDS,
    Peer,
    PeerTracking,
    Tracking,
    can_go_offline,
    mean_palms_apart,
    open_peer,
    share_found,
    track,
)
from signwire.arrays import Image
from signwire.hands.tracking.fast import FastTracker
from signwire.hands.tracking.loading import load_networks
from signwire.settings import Settings
from signwire.video.frames import tune_for_video
from signwire.video.reading import frame_rate, open_video, read_video, video_stream
from signwire.video.writing import write_video

FPS = 30
# Playing every clip in real time, twice, would take six minutes by itself.
PLAYED_EVERY = 4
STILL_S, STILL_SIZE = 8, (640, 480)
NOISE_LEVELS = 4  # Of 255, for each pixel of each frame: a webcam in an ordinary room.
MEMORY_S = 40
HELP_RUNS = 5


class Row(NamedTuple):
    measure: str
    figure: str
    detail: str = ""
    target: str = ""
    met: bool | None = None


def ratio(measure: str, ours: float, peers: float, least: float | None, unit: str = "ms") -> Row:
    scale = 1000 if unit == "ms" else 1
    detail = f"{ours * scale:.2f} against {peers * scale:.2f} {unit}"
    row = Row(measure, f"{peers / ours:.2f}x", detail)
    return row._replace(target=f"{least}x", met=peers / ours >= least) if least else row


def under(measure: str, figure: float, most: float, unit: str, detail: str = "") -> Row:
    return Row(measure, f"{figure:.3g} {unit}", detail, f"under {most} {unit}", figure < most)


@dataclass
class Bench:
    clips: list[Path]
    settings: Settings
    peer: Peer
    int8: bool | None
    scratch: Path

    def tracker(self) -> Iterator[Row]:
        pairs = self._tracked
        frames = sum(len(ours.hands) for ours, _ in pairs.values())
        ours_s, peer_s = (sum(p[n].tracking_cpu_s for p in pairs.values()) for n in (0, 1))
        yield ratio(f"Tracker CPU a frame, {len(pairs)} clips", ours_s / frames, peer_s / frames, 4)
        worst = min(pairs, key=lambda c: pairs[c][1].tracking_cpu_s / pairs[c][0].tracking_cpu_s)
        ours_s, peer_s = (each.tracking_cpu_s / len(each.hands) for each in pairs[worst])
        yield ratio(f"  the worst, {_label(worst)}", ours_s, peer_s, 2)
        hands = [[hands for p in pairs.values() for hands in p[n].hands] for n in (0, 1)]
        yield Row("  has a hand where the peer does", f"{share_found(*hands):.1%}")
        yield Row("  from the peer's landmarks, in palms", f"{mean_palms_apart(*hands):.1%}")

    def transcribe(self) -> Iterator[Row]:
        peer_s = max(peers.process_cpu_s for _, peers in self._tracked.values())
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([*SIGNWIRE, "transcribe", *self.clips], check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        yield ratio(
            "`transcribe` CPU, whole process", sum(after[:2]) - sum(before[:2]), peer_s, 3, "s"
        )

    def run(self) -> Iterator[Row]:
        plays = [(play(clip, self.settings), self.peer(clip, paced=True)) for clip in self._played]
        yield from _chain_rows(f"`run` CPU a frame, {len(plays)} clips", plays, 2)
        if sounds := [1000 * each for ours, _ in plays for each in ours.sounds_s]:
            detail = f"the slowest of {len(sounds)} words; median {median(sounds):.0f} ms"
            yield under("Finished word to sound", max(sounds), 100, "ms", detail)
        readies = [ours.ready_s for ours, _ in plays]
        yield under("`run` ready, median", median(readies), 3, "s", f"at most {max(readies):.2f} s")

    def still(self) -> Iterator[Row]:
        clip = self.scratch / "still.mp4"
        write_video(clip, islice(_empty_room(), STILL_S * FPS), FPS)
        ours, peers = track(self._tracker, clip), self.peer(clip, paced=False)
        ours_s, peer_s = (each.tracking_cpu_s / len(each.hands) for each in (ours, peers))
        yield ratio("An empty, still scene: tracker CPU a frame", ours_s, peer_s, 10)
        plays = [(play(clip, self.settings), self.peer(clip, paced=True))]
        yield from islice(_chain_rows("  the whole of `run`", plays, None), 2)

    def browser(self) -> Iterator[Row]:
        clips = self._played[::2]
        plays = [
            (play_as_a_page(clip, self.settings), self.peer(clip, paced=True)) for clip in clips
        ]
        yield from _chain_rows(f"Browser path CPU a frame, {len(clips)} clips", plays, None)

    def memory(self) -> Iterator[Row]:
        clip, images = self.scratch / "long.mp4", (i for _, i in read_video(self._played[0]))
        write_video(clip, islice(cycle(images), MEMORY_S * FPS), FPS)
        samples = play(clip, self.settings, weigh=True).memory_mb
        _, second, _, last = map(np.median, np.array_split(samples, 4))
        detail = f"{last - second:+.1f} MB from the second quarter of {MEMORY_S} s to the last"
        yield under("Memory of all processes, peak PSS", max(samples), 800, "MB", detail)

    def help(self) -> Iterator[Row]:
        times = []
        for _ in range(HELP_RUNS):
            began = time.perf_counter()
            subprocess.run([*SIGNWIRE, "--help"], check=True, capture_output=True)
            times.append(time.perf_counter() - began)
        yield under("`--help`, median", median(times), 0.3, "s")

    @cached_property
    def _tracker(self) -> FastTracker:
        return FastTracker(*load_networks(self.settings, int8=self.int8), MAX_HANDS)

    @cached_property
    def _tracked(self) -> dict[Path, tuple[Tracking, PeerTracking]]:
        return {c: (track(self._tracker, c), self.peer(c, paced=False)) for c in self.clips}

    @cached_property
    def _played(self) -> list[Path]:
        if clips := [clip for clip in self.clips if round(_fps(clip)) == FPS]:
            return clips[::PLAYED_EVERY]
        raise click.ClickException(f"There is no clip of {FPS} frames a second")


def _chain_rows(
    measure: str, plays: list[tuple[Playing, PeerTracking]], least: float | None
) -> Iterator[Row]:
    """Each clip weighs by the frames over which Signwire's CPU was counted."""
    frames = sum(ours.frames for ours, _ in plays)
    cpu_s = sum((ours.cpu_s for ours, _ in plays), Counter[str]())
    peer_s = sum(ours.frames * peers.frame_cpu_s for ours, peers in plays)
    yield ratio(measure, cpu_s.total() / frames, peer_s / frames, least)
    shares = (f"{name} {1000 * used / frames:.2f}" for name, used in cpu_s.most_common())
    yield Row("  of which", "", ", ".join(shares))
    delays_s = [each for ours, _ in plays for each in ours.delays_s]
    waits_s = [each for _, peers in plays for each in peers.waits_s]
    yield ratio("  frame to prediction, median", median(delays_s), median(waits_s), least)


def _empty_room() -> Iterator[Image]:
    """Patches of colour with hard edges, and fresh noise in every frame."""
    random = np.random.default_rng(0)
    patches = random.integers(40, 215, (9, 12, 3), np.uint8)
    room = cv2.resize(patches, STILL_SIZE, interpolation=cv2.INTER_NEAREST)
    while True:
        yield (room + random.normal(0, NOISE_LEVELS, room.shape)).astype(np.uint8)


def _fps(clip: Path) -> float:
    with open_video(clip) as container:
        return float(frame_rate(video_stream(container, str(clip))))


def _label(clip: Path) -> str:
    return f"{clip.parent.name}/{clip.name}"


GROUPS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    rows.__name__: rows
    for rows in (
        Bench.tracker,
        Bench.transcribe,
        Bench.run,
        Bench.still,
        Bench.browser,
        Bench.memory,
        Bench.help,
    )
}


@click.command(
    help="Prints each measure of speed beside its target, for the .mp4 files under CLIPS."
)
@click.argument("clips", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--mediapipe-python",
    required=True,
    envvar="SIGNWIRE_TEST_MEDIAPIPE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A Python that has mediapipe.",
)
@click.option("--only", multiple=True, type=click.Choice(list(GROUPS)), help="It may be repeated.")
@click.option("--int8/--f32", default=None, help="For the rows of the tracker alone.")
def main(clips: Path, mediapipe_python: Path, only: tuple[str, ...], int8: bool | None) -> None:
    if not (paths := sorted(clips.rglob("*.mp4"))):
        raise click.ClickException(f"There is no .mp4 file under {clips}")
    if not can_go_offline():
        raise click.ClickException("mediapipe is only run offline, which needs Linux's unshare")
    tune_for_video()
    settings = Settings.load()
    load_networks(settings)  # So that no row pays for a download or a first compilation.
    with open_peer(mediapipe_python, settings) as peer, tempfile.TemporaryDirectory() as scratch:
        bench = Bench(paths, settings, peer, int8, Path(scratch))
        for row in (
            row for name in GROUPS if name in (only or GROUPS) for row in GROUPS[name](bench)
        ):
            verdict = {True: "met", False: "MISSED", None: ""}[row.met]
            click.echo(
                f"{row.measure:<44}{row.figure:>9}  {row.target:<13}{verdict:<8}{row.detail}"
            )


if __name__ == "__main__":
    main()
