"""A jointed right hand whose bones never change length.

Lengths are in palms, from the wrist to the middle knuckle. The axes are the picture's: x right,
y down and z away. With every angle at zero the palm faces the camera and the fingers point up.
"""

from dataclasses import dataclass, replace

import numpy as np

from signwire.arrays import Floats

DIGITS = ("thumb", "index", "middle", "ring", "little")
JOINTS = ("bend", "spread", "twist", "middle bend", "end bend")
"""A digit's angles. The first three are at its root. Spread is toward the thumb's side."""

# The roots and bones are close to the training data's open hands. The last bone stops at the
# centre of the fingertip.
_ROOTS = np.array(
    [
        [0.18, -0.22, -0.08],
        [0.29, -0.97, -0.01],
        [0.07, -1.00, 0.02],
        [-0.14, -0.95, 0.00],
        [-0.33, -0.85, -0.04],
    ]
)
_BONES = np.array(
    [
        [0.44, 0.35, 0.26],
        [0.42, 0.25, 0.18],
        [0.46, 0.28, 0.19],
        [0.43, 0.26, 0.18],
        [0.34, 0.20, 0.17],
    ]
)
RADII = np.array(
    [
        [0.175, 0.135, 0.115, 0.098],
        [0.120, 0.103, 0.090, 0.080],
        [0.120, 0.105, 0.092, 0.082],
        [0.115, 0.099, 0.087, 0.078],
        [0.108, 0.089, 0.079, 0.071],
    ]
)
"""The flesh around each digit's four landmarks."""

_X, _Y, _Z = range(3)


@dataclass(frozen=True, eq=False)
class Pose:
    """Angles are in degrees. Any weighted mean of poses is also a pose of the same hand."""

    joints: Floats  # (DIGITS, JOINTS).
    turn: Floats  # Twist about the hand's length, then pitch toward the camera, then roll.
    wrist: Floats  # The x and y of the wrist.

    def landmarks(self) -> Floats:
        """(21, 3), in palms."""
        points: Floats = articulate(self.joints) @ rotation(self.turn).T
        points[:, :2] += self.wrist
        return points

    def moved(self, right: float, down: float) -> "Pose":
        return replace(self, wrist=self.wrist + np.array([right, down]))

    def turned(self, twist: float, pitch: float, roll: float) -> "Pose":
        return replace(self, turn=self.turn + np.array([twist, pitch, roll]))

    def toward(self, other: "Pose", share: float) -> "Pose":
        return Pose(
            self.joints + share * (other.joints - self.joints),
            self.turn + share * (other.turn - self.turn),
            self.wrist + share * (other.wrist - self.wrist),
        )


def articulate(joints: Floats) -> Floats:
    """Angles (..., 5, 5) to the landmarks (..., 21, 3) of an unturned hand."""
    bend, spread, twist, middle, end = np.moveaxis(joints, -1, 0)
    root = _about(_X, bend) @ _about(_Z, spread) @ _about(_Y, twist)
    frames = np.stack([root, root @ _about(_X, middle), root @ _about(_X, middle + end)], axis=-3)
    steps = -frames[..., _Y] * _BONES[..., None]
    digits = _ROOTS[:, None] + np.cumulative_sum(steps, axis=-2, include_initial=True)
    points: Floats = np.insert(digits.reshape(*joints.shape[:-2], 20, 3), 0, 0, axis=-2)
    return points


def rotation(turn: Floats) -> Floats:
    """Turns (..., 3) to matrices (..., 3, 3)."""
    twist, pitch, roll = np.moveaxis(turn, -1, 0)
    matrix: Floats = _about(_Z, roll) @ _about(_X, pitch) @ _about(_Y, twist)
    return matrix


def _about(axis: int, degrees: Floats) -> Floats:
    first, second = (axis + 1) % 3, (axis + 2) % 3
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    matrix = np.zeros((*np.shape(degrees), 3, 3))
    matrix[..., axis, axis] = 1
    matrix[..., first, first] = matrix[..., second, second] = cosine
    matrix[..., first, second], matrix[..., second, first] = -sine, sine
    return matrix
