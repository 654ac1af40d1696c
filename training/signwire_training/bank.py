"""Real handshapes from the training data, as right-handed poses with depth."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from signwire.arrays import Floats, Integers
from signwire.errors import SignwireError
from signwire.packs.labels import PALM, REST, THUMB_DOWN
from signwire.recordings import read_recording
from signwire_training.joints import to_poses

STILL_LETTERS = "abcdefghiklmnopqrstuvwxy"
POINT = "point"
"""The bare index with which Z is drawn."""
SHAPES = [*STILL_LETTERS, PALM, THUMB_DOWN, REST]
Example = tuple[Floats, str, str]
"""Landmarks, label and source."""

# Digits and gestures that share a handshape with a label bring hundreds more people's hands.
# Those that are nearly a letter (a fist, a flat hand, 2, 4, 6) would blur it, and are left out.
_RENAMED = {
    **{letter: letter for letter in STILL_LETTERS},
    "0": "o",
    "9": "f",
    "5": PALM,
    "palm": PALM,
    "dislike": THUMB_DOWN,
    "1": POINT,
    "one": POINT,
    **dict.fromkeys(["", "3", "7", "8", "no_gesture", "like", "middle_finger", "rock"], REST),
}
_DOUBTFUL = {("nejohnson", "o"), ("nejohnson", "p"), ("nejohnson", "x")}
# Its gestures come in every orientation, and a palm that hangs is no control.
_UNUSED_SOURCES = {"kinivi"}
_RIGHT_HANDED_SOURCES = {"massey", "ankara_digits", "t32rahman", "traduttore"}
_FRAMES_A_TAKE = 3
_FLIP = np.array([-1, 1, 1], np.float32)


@dataclass(frozen=True)
class Bank:
    poses: Floats
    labels: np.ndarray
    sources: np.ndarray

    @cached_property
    def _groups(self) -> dict[str, dict[str, Integers]]:
        groups: dict[str, dict[str, Integers]] = defaultdict(dict)
        for label, source in sorted(set(zip(self.labels, self.sources, strict=True))):
            groups[label][source] = np.flatnonzero(
                (self.labels == label) & (self.sources == source)
            )
        return groups

    def draw(self, label: str, count: int, rng: np.random.Generator) -> Floats:
        """Poses of one label. A source with few examples counts about as much as one with many."""
        groups = list(self._groups[label].values())
        weights = np.concatenate([np.full(len(g), min(len(g), 20) / len(g)) for g in groups])
        chosen: Integers = rng.choice(np.concatenate(groups), count, p=weights / weights.sum())
        return self.poses[chosen]


def load_bank(train: Path, more: Iterable[Example] = ()) -> Bank:
    rows = [*_examples(train), *more]
    if missing := set(SHAPES) - {label for _, label, _ in rows}:
        raise SignwireError(f"{train} has no examples of {', '.join(sorted(missing))}")
    points, labels, sources = (np.array(column) for column in zip(*rows, strict=True))
    points -= points[:, :1]
    points /= np.sqrt(np.square(points[..., :2]).mean(axis=(1, 2), keepdims=True))
    known = np.isin(sources, list(_RIGHT_HANDED_SOURCES))
    flat = np.isnan(points[:, 0, 2])
    for label in np.unique(labels):
        own = labels == label
        _make_right_handed(points, own & ~known, own & known if (own & known).any() else known)
        match, _ = _nearest(points[own & flat], points[own & ~flat])
        points[own & flat, :, 2] = points[own & ~flat][match, :, 2]
    return Bank(to_poses(points), labels, sources)


def _examples(train: Path) -> Iterator[Example]:
    folders = ["asl/poses", "asl/takes", "gestures/poses"]
    for path in (path for folder in folders for path in sorted((train / folder).glob("*.npz"))):
        if path.stem in _UNUSED_SOURCES:
            continue
        for take in read_recording(path):
            if take.label in _RENAMED and (path.stem, take.label) not in _DOUBTFUL:
                # A take's hand may still be arriving in its first half.
                frames = np.linspace(len(take.xyz) // 2, len(take.xyz) - 1, _FRAMES_A_TAKE)
                for points in take.xyz[np.unique(frames.astype(int)), 0]:
                    if np.isfinite(points[:, :2]).all():
                        yield points, _RENAMED[take.label], path.stem


def _make_right_handed(points: Floats, doubtful: np.ndarray, known: np.ndarray) -> None:
    _, as_is = _nearest(points[doubtful], points[known])
    _, mirrored = _nearest(points[doubtful] * _FLIP, points[known])
    points[np.flatnonzero(doubtful)[mirrored < as_is]] *= _FLIP


def _nearest(queries: Floats, candidates: Floats) -> tuple[Integers, Floats]:
    a, b = queries[..., :2].reshape(-1, 42), candidates[..., :2].reshape(-1, 42)
    distances = np.square(b).sum(axis=1) - 2 * a @ b.T
    return distances.argmin(axis=1), distances.min(axis=1)
