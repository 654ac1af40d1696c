"""Runs Signwire's tracker and the peer on a clip, and says how far they agree."""

import json
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import click
import numpy as np

from signwire.arrays import Floats
from signwire.downloads import hand_networks
from signwire.hands.geometry import Sighting
from signwire.hands.tracking import Tracker
from signwire.hands.tracking.comparing import palms_apart
from signwire.hands.tracking.landmarker import task_bundle
from signwire.settings import Settings
from signwire.video.reading import read_video

MAX_HANDS = 2
# mediapipe reports to Google, so it runs in a network namespace that leads nowhere.
OFFLINE = ("unshare", "--map-root-user", "--net")

Frames = Sequence[Sequence[Floats]]
"""The landmarks of each hand in each frame."""


@dataclass(frozen=True)
class Tracking:
    hands: Frames
    tracking_cpu_s: float  # Of all threads, without decoding.


@dataclass(frozen=True)
class PeerTracking(Tracking):
    frame_cpu_s: float  # Of a frame after the first, with decoding.
    process_cpu_s: float  # Since the process began, earlier clips included.
    waits_s: list[float]  # From each decoded frame to its hands.


class Peer(Protocol):
    def __call__(self, clip: Path, *, paced: bool) -> PeerTracking:
        """A paced clip is played in real time."""


def track(tracker: Tracker, clip: Path) -> Tracking:
    tracker.reset()
    hands, cpu_s = [], 0.0
    for seconds, image in read_video(clip):
        start = time.process_time()
        found = tracker.track(image, seconds)
        cpu_s += time.process_time() - start
        hands.append([hand.landmarks for hand in found])
    return Tracking(hands, cpu_s)


def can_go_offline() -> bool:
    if not shutil.which(OFFLINE[0]):
        return False
    return subprocess.run([*OFFLINE, "true"], capture_output=True).returncode == 0


@contextmanager
def open_peer(python: Path, settings: Settings) -> Iterator[Peer]:
    with tempfile.NamedTemporaryFile() as bundle, tempfile.TemporaryFile("w+") as log:
        Path(bundle.name).write_bytes(task_bundle(hand_networks(settings)))
        line = [*OFFLINE, python.absolute(), "-P", Path(__file__).with_stem("peer")]
        pipe = subprocess.PIPE
        with subprocess.Popen(
            [*map(str, line), bundle.name, str(MAX_HANDS)], stdin=pipe, stdout=pipe, stderr=log
        ) as process:

            def ask(clip: Path, *, paced: bool) -> PeerTracking:
                assert process.stdin
                assert process.stdout
                process.stdin.write(json.dumps([str(clip), paced]).encode() + b"\n")
                process.stdin.flush()
                if not (answer := process.stdout.readline()):
                    log.seek(0)
                    raise click.ClickException(f"mediapipe failed on {clip}:\n{log.read()}")
                fields = json.loads(answer)
                fields["hands"] = [list(np.array(hands)) for hands in fields["hands"]]
                return PeerTracking(**fields)

            yield ask


def share_found(ours: Frames, peers: Frames) -> float:
    """Of the frames in which the peer has a hand, the share in which we have one."""
    return _mean([bool(hands) for hands, others in zip(ours, peers, strict=True) if others])


def mean_palms_apart(ours: Frames, peers: Frames) -> float:
    return _mean([gap for pair in zip(ours, peers, strict=True) for gap in _gaps(*pair)])


def _gaps(hands: Sequence[Floats], others: Sequence[Floats]) -> Iterator[float]:
    """Pairs the nearest hands first. No pair is left out for being far apart."""
    gaps = np.array([[palms_apart(Sighting(a, 0), Sighting(b, 0)) for b in others] for a in hands])
    for _ in range(min(len(hands), len(others))):
        row, column = np.unravel_index(gaps.argmin(), gaps.shape)
        yield float(gaps[row, column])
        gaps[row, :] = gaps[:, column] = np.inf


def _mean(values: list[float]) -> float:
    return sum(values) / len(values) if values else np.nan
