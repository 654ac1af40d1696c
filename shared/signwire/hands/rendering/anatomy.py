"""The flesh, nails and creases that go on 21 landmarks. Sizes are in palms."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from signwire.arrays import Floats
from signwire.hands.geometry import MIDDLE_KNUCKLE, PALM, WRIST
from signwire.hands.rendering.relief import Capsule
from signwire.hands.rendering.skeleton import RADII

_FOREARM_LENGTH = 5  # Longer than life, so that it leaves the picture.
# The elbow hangs below and behind the hand, whichever way the hand points.
_TOWARD_ELBOW = np.array([0.0, 1.0, 0.15])
# Each line of the palm, as (toward the thumb, toward the fingers) from the wrist.
_PALM_LINES = (
    ((0.36, 0.76), (0.16, 0.66), (0.04, 0.46), (0.01, 0.18)),
    ((0.36, 0.78), (0.05, 0.68), (-0.24, 0.50)),
    ((0.16, 0.92), (-0.06, 0.78), (-0.40, 0.68)),
    ((0.14, 0.02), (0.00, 0.04), (-0.14, 0.02)),
)


class Anatomy:
    """Either hand, at any scale. What it yields is in the landmarks' own units."""

    def __init__(self, landmarks: Floats) -> None:
        self._wrist = landmarks[WRIST]
        self._digits = landmarks[1:].reshape(5, 4, 3)
        length = landmarks[MIDDLE_KNUCKLE] - self._wrist
        self.palm = float(np.linalg.norm(length))
        self._along = _unit(length)
        normal = _unit(np.cross(landmarks[PALM[1]] - landmarks[PALM[-1]], length))
        self._across = np.cross(self._along, normal)
        # Digits bend toward the palm's side, which tells a left hand from a right one.
        self._side = 1 if ((landmarks - self._wrist) @ normal).sum() >= 0 else -1
        self._front = self._side * normal

    def body(self) -> Iterator[Capsule]:
        """The palm, the ball of the thumb and the forearm, which melt into each other."""
        thumb, knuckles = self._digits[0], self._digits[1:, 0]
        arm = _unit(_TOWARD_ELBOW - self._along)
        elbow = self._wrist + arm * _FOREARM_LENGTH * self.palm
        for side in (-1, 1):
            start = self._at(0.085 * side, 0, 0)
            yield self._capsule(start, elbow + start - self._wrist, 0.185, 0.37)
        for knuckle, across, radius in zip(
            knuckles, (0.1, 0.03, -0.04, -0.11), RADII[1:, 0], strict=True
        ):
            yield self._capsule(self._at(across, 0.1, 0), knuckle, 0.17, radius + 0.008)
        yield self._capsule(knuckles[0], knuckles[-1], 0.12, 0.11)
        yield self._capsule(self._at(-0.16, 0.27, 0.06), knuckles[-1], 0.185, 0.11)
        yield self._capsule(thumb[0], thumb[1], *RADII[0, :2])
        yield self._capsule(self._at(0.11, 0.27, 0.08), thumb[1], 0.19, 0.125)
        yield self._capsule(thumb[1], self._at(0.24, 0.74, 0), 0.11, 0.1)

    def phalanges(self) -> Iterator[Capsule]:
        for digit, (points, radii) in enumerate(zip(self._digits, RADII, strict=True)):
            for joint in range(1 if digit == 0 else 0, 3):
                yield self._capsule(points[joint], points[joint + 1], *radii[joint : joint + 2])

    def nails(self) -> Iterator[Capsule]:
        """Skin inside these is nail."""
        for digit, points in enumerate(self._digits):
            bone, radius = points[3] - points[2], RADII[digit, 3]
            tip = points[3] + self._back(digit, bone) * 0.6 * radius * self.palm
            yield self._capsule(tip - 0.3 * bone, tip - 0.02 * bone, 0.72 * radius, 0.78 * radius)

    def creases(self) -> Iterator[Capsule]:
        """Skin inside these is a fold: the lines of the palm, and the inside of each joint."""
        for line in _PALM_LINES:
            for start, end in pairwise(line):
                yield self._capsule(self._at(*start, 0.16), self._at(*end, 0.16), 0.012, 0.012)
        for digit, points in enumerate(self._digits):
            for joint in (2,) if digit == 0 else (1, 2):
                bone, radius = points[joint + 1] - points[joint - 1], RADII[digit, joint]
                inside = points[joint] - self._back(digit, bone) * 0.9 * radius * self.palm
                reach = self._hinge(digit) * 0.7 * radius * self.palm
                yield self._capsule(inside - reach, inside + reach, 0.012, 0.012)

    def _hinge(self, digit: int) -> Floats:
        """The axis of a digit's joints. The thumb is turned to face the fingers."""
        return _unit(0.3 * self._across + self._front) if digit == 0 else self._across

    def _back(self, digit: int, bone: Floats) -> Floats:
        back = self._side * _unit(np.cross(bone, self._hinge(digit)))
        return _unit(back + 0.7 * self._front) if digit == 0 else back

    def _at(self, across: float, along: float, front: float) -> Floats:
        offset = across * self._across + along * self._along + front * self._front
        point: Floats = self._wrist + offset * self.palm
        return point

    def _capsule(self, start: Floats, end: Floats, first: float, last: float) -> Capsule:
        return Capsule(start, end, float(first) * self.palm, float(last) * self.palm)


def _unit(vector: Floats) -> Floats:
    return vector / max(float(np.linalg.norm(vector)), 1e-9)
