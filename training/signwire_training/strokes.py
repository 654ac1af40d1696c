"""J and Z as paths through poses: real takes, and made-up ones that vary more."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from signwire.arrays import Floats
from signwire.hands.geometry import INDEX_TIP, LITTLE_TIP, palm_length
from signwire.hands.window import resample
from signwire.recordings import read_recording
from signwire_training.joints import FINGERS, to_poses

MOVING_LETTERS = "jz"
_STEPS = 16
_PROGRESS = np.linspace(0, 1, _STEPS)
_TIP = {"j": LITTLE_TIP, "z": INDEX_TIP}


@dataclass(frozen=True)
class Stroke:
    poses: Floats  # (steps, 21, 3)
    travel: Floats  # (steps, 3): the wrist's path from its start, in palm lengths.


RealStrokes = dict[str, list[list[Stroke]]]
"""For each letter, each signer's strokes."""


def load_strokes(train: Path) -> RealStrokes:
    found: dict[str, dict[str, list[Stroke]]] = {letter: {} for letter in MOVING_LETTERS}
    for path in sorted((train / "asl/takes").glob("*.npz")):
        for take in read_recording(path):
            if take.label in found and np.isfinite(take.xyz[:, 0]).all(axis=(1, 2)).mean() > 0.8:
                stroke = _cut_out(take.xyz[:, 0], _TIP[take.label])
                if _keeps_its_shape(stroke, take.label):
                    found[take.label].setdefault(take.signer, []).append(stroke)
    return {letter: list(signers.values()) for letter, signers in found.items()}


def _cut_out(points: Floats, tip: int) -> Stroke:
    """The part of a take in which the fingertip moves, as a right hand's."""
    frames = np.arange(len(points), dtype=float)
    points, _ = resample(frames, points, frames)
    if points[:3, 5, 0].mean() < points[:3, 17, 0].mean():
        points = points * [-1, 1, 1]
    steps = np.linalg.norm(np.diff(points[:, tip, :2], axis=0), axis=1)
    covered = np.concatenate([[0], np.cumsum(steps)]) / steps.sum()
    start, stop = np.interp([0.03, 0.96], covered, frames)
    points, _ = resample(frames, points, start + _PROGRESS * (stop - start))
    return Stroke(to_poses(points), (points[:, 0] - points[0, 0]) / palm_length(points[:3]).mean())


def _keeps_its_shape(stroke: Stroke, letter: str) -> bool:
    """False where the tracker lost the drawing finger, which leaves a hand like any other."""
    straightest = FINGERS[stroke.poses[:, FINGERS[:, 1], 0].argmin(axis=1), -1]
    return bool((straightest == _TIP[letter]).mean() > 0.7)


def draw_stroke(
    letter: str, pose: Floats, real: list[list[Stroke]], rng: np.random.Generator
) -> Stroke:
    """`pose` is the handshape that a made-up stroke starts from."""
    if real and rng.random() < 0.35:
        shares = np.minimum([len(strokes) for strokes in real], 10)
        signer = real[rng.choice(len(real), p=shares / shares.sum())]
        stroke = signer[rng.integers(len(signer))]
        return Stroke(stroke.poses, stroke.travel * rng.uniform(0.5, 1.3))
    turn, travel = _hook(rng) if letter == "j" else _zigzag(rng)
    poses = np.repeat(pose[None], _STEPS, axis=0)
    poses[:, 0] = (turn * Rotation.from_rotvec(pose[0])).as_rotvec()
    if letter == "z" and rng.random() < 0.3:  # The tracker folds a finger that points at it.
        poses[:, FINGERS[0], 0] += (
            np.outer(rng.uniform(0, 0.7) < _PROGRESS, [0.6, 1.4, 1.9]) * rng.random()
        )
    return Stroke(poses, np.pad(travel, ((0, 0), (0, 1))))


def _hook(rng: np.random.Generator) -> tuple[Rotation, Floats]:
    """The little finger dips as the forearm twists, and the arm may draw a hook of its own."""
    eased = _PROGRESS**2 * (3 - 2 * _PROGRESS)
    by_arm = rng.random() < 0.5
    twist = rng.uniform(10 if by_arm else 70, 170) * eased ** rng.uniform(0.8, 1.6)
    dip = rng.uniform(0 if by_arm else 25, 85) * np.sin(np.pi * eased * rng.uniform(0.55, 1))
    lean = rng.uniform(0, 80) * eased
    turn = Rotation.from_euler("yxz", np.column_stack([-twist, dip, lean]), degrees=True)
    size = rng.uniform(0.7, 3) if by_arm else rng.uniform(0, 0.6)
    corners = np.array([[0, 0], [-0.05, 0.5], [0.1, 0.95], [0.45, 1], [0.75, 0.6]])
    return turn, _through(corners, size * np.array([rng.uniform(0.6, 1.6), 1]), 0.1, rng)


def _zigzag(rng: np.random.Generator) -> tuple[Rotation, Floats]:
    """Drawn as the signer sees it, by the arm, the wrist or both."""
    size = np.exp(rng.uniform(np.log(0.45), np.log(5))) * np.array([1, rng.uniform(0.5, 1.3)])
    corners = np.array([[0, 0], [-1, 0], [0, 1], [-rng.uniform(0.45, 1.2), 1]])
    path = _through(corners, size, 0.12, rng)
    if rng.random() < 0.15:  # Some draw it for the reader.
        path[:, 0] *= -1
    by_wrist = rng.uniform(0, 0.9) * min(1, 1 / size[0])
    tilt = rng.uniform(0, 1.2) + by_wrist * path[:, 1] / 1.5
    turn = Rotation.from_euler("xz", np.column_stack([tilt, by_wrist * path[:, 0] / 1.7]))
    return turn, path * (1 - by_wrist)


def _through(corners: Floats, size: Floats, wobble: float, rng: np.random.Generator) -> Floats:
    corners = (corners + rng.normal(0, wobble, corners.shape)) * size
    when = np.concatenate([[0], np.cumsum(rng.uniform(0.7, 1.3, len(corners) - 1))])
    path = np.column_stack([np.interp(_PROGRESS, when / when[-1], axis) for axis in corners.T])
    rounded: Floats = gaussian_filter1d(path, 0.7, axis=0, mode="nearest")
    return rounded - rounded[:1]
