"""Makes one real pose into many: other hands, other habits, other cameras."""

from dataclasses import dataclass

import numpy as np

from signwire.arrays import Floats
from signwire_training.bank import Bank
from signwire_training.joints import DIGITS, FINGERS, METACARPALS, THUMB, to_points, turns
from signwire_training.styles import STYLES

# These are told from others by where they point, so they keep their own orientation.
POINTING = {"g", "h", "p", "q", "thumb_down", "rest"}
_POSES_A_LABEL = 6000
_STYLED_SHARE = 0.15


def make_repertoire(bank: Bank, labels: list[str], rng: np.random.Generator) -> dict[str, Floats]:
    return {label: varied_poses(bank, label, _POSES_A_LABEL, rng) for label in labels}


def varied_poses(bank: Bank, label: str, count: int, rng: np.random.Generator) -> Floats:
    """Blends of two people's poses, with each joint a little off."""
    poses, others = bank.draw(label, count, rng), bank.draw(label, count, rng)
    if label != "rest":
        share = rng.uniform(-0.2, 0.5, (count, 1, 1)) * (rng.random((count, 1, 1)) < 0.3)
        poses += (share * (others - poses)).astype(np.float32)
    if label not in POINTING:
        # Charts show C, O and X side-on. In a word, the palm stays as the last letter left it.
        for other in "abdefosx":
            borrowed = np.flatnonzero(rng.random(count) < 0.03)
            poses[borrowed, 0] = bank.draw(other, len(borrowed), rng)[:, 0]
    for style in STYLES.get(label, []):
        chosen = rng.random(count) < _STYLED_SHARE
        styled = poses[chosen]
        for change in style:
            change(styled, bank, rng)
        poses[chosen] = styled
    poses[:, FINGERS, 0] += rng.normal(0, 0.07, (count, 4, 3)).cumsum(axis=2)
    poses[:, FINGERS, 1] += rng.normal(0, 0.03, (count, 4, 1))
    poses[:, THUMB] += rng.normal(0, 0.02, (count, 3, 3))
    return poses


def with_a_stray_digit(poses: Floats, others: Floats, rng: np.random.Generator) -> Floats:
    """In some poses one digit lags part-way toward another letter's, as it does in a word."""
    shares = np.zeros((len(poses), 21, 1), np.float32)
    digits = np.array(DIGITS)[rng.integers(len(DIGITS), size=len(poses))]
    lag = rng.uniform(0, 0.6, len(poses)) * (rng.random(len(poses)) < 0.25)
    shares[np.arange(len(poses))[:, None], digits, 0] = lag[:, None]
    return poses + shares * (others - poses)


@dataclass(frozen=True)
class View:
    """Hands' proportions and cameras' angles: one for each pose, or one for them all."""

    fingers: Floats
    metacarpals: Floats
    camera: Floats

    @classmethod
    def random(cls, count: int, rng: np.random.Generator) -> "View":
        fingers = rng.normal(1, 0.07, (count, 1, 1)) * rng.normal(1, 0.04, (count, 4, 3))
        metacarpals = rng.normal(1, 0.07, (count, 1, 3)) * rng.normal(1, 0.025, (count, 5, 1))
        stretch = np.ones((count, 3, 1))
        stretch[:, 0, 0] = np.exp(rng.normal(0, 0.08, count)) * rng.choice([-1, 1], count)
        stretch[:, 2, 0] = rng.uniform(0.8, 1.3, count)  # The tracker flattens depth.
        camera = stretch * turns(rng.normal(0, np.radians([11, 16, 11]), (count, 3)))
        return cls(fingers, metacarpals, camera[..., :2].astype(np.float32))

    def project(self, poses: Floats, travel: Floats | float = 0.0) -> Floats:
        """(n, 21, 2) landmarks, in palm lengths, of poses whose wrists are at `travel`."""
        poses = poses.copy()
        poses[:, FINGERS, 2] *= self.fingers
        poses[:, METACARPALS] *= self.metacarpals
        points: Floats = (to_points(poses) + travel) @ self.camera
        return points
