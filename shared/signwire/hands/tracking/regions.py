"""Turned squares of a picture, which are what the networks look at."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from signwire.arrays import Floats, Image

# The framing that the landmark network was trained on: the square's side, in lengths of the box
# that it starts from, and how far it is moved toward the fingers, in heights of that box.
_PALM_SCALE, _PALM_SHIFT = 2.6, 0.5
_HAND_SCALE, _HAND_SHIFT = 2.0, 0.1
# The palm and the lower joints. Fingertips would make the square jump from letter to letter.
_STEADY_LANDMARKS = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]
# A weighted sum of landmarks: from the wrist to the middle of the first three knuckles.
_POINTING = np.zeros(21)
_POINTING[[0, 5, 9, 13]] = -1, 0.25, 0.5, 0.25


@dataclass(frozen=True)
class Region:
    """In pixels. `angle` is in radians, clockwise from upright."""

    x: float
    y: float
    side: float
    angle: float = 0.0
    mirrored: bool = False

    @classmethod
    def whole(cls, image: Image) -> "Region":
        height, width = image.shape[:2]
        return cls(width / 2, height / 2, max(width, height))

    @classmethod
    def around_palm(cls, centre: Floats, side: float, pointing: Floats) -> "Region":
        angle = _angle(pointing)
        x, y = centre - _axes(angle)[1] * side * _PALM_SHIFT
        return cls(float(x), float(y), side * _PALM_SCALE, angle)

    @classmethod
    def around_hand(cls, landmarks: Floats) -> "Region":
        angle = _angle(_POINTING @ landmarks)
        axes = _axes(angle)
        upright = landmarks[_STEADY_LANDMARKS, :2] @ axes.T
        low, high = upright.min(axis=0), upright.max(axis=0)
        width, height = high - low
        x, y = ((low + high) / 2 - (0, height * _HAND_SHIFT)) @ axes
        return cls(float(x), float(y), float(max(width, height)) * _HAND_SCALE, angle)

    def crop(self, image: Image, size: int, border: int) -> Image:
        """The region, upright and `size` pixels square. `border` fills what is off the picture."""
        (right_x, right_y), (down_x, down_y) = _axes(self.angle, self.mirrored).tolist()
        step, half = self.side / size, self.side / 2
        matrix = np.array(
            [
                [right_x * step, down_x * step, self.x - (right_x + down_x) * half],
                [right_y * step, down_y * step, self.y - (right_y + down_y) * half],
            ]
        )
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        crop = cv2.warpAffine(image, matrix, (size, size), flags=flags, borderMode=border)
        return np.asarray(crop, np.uint8)

    def to_picture(self, points: Floats, size: int) -> Floats:
        """Where (x, y) points of a crop of that size lie in the picture."""
        axes = _axes(self.angle, self.mirrored)
        placed: Floats = (points / size - 0.5) @ axes * self.side + (self.x, self.y)
        return placed

    def overlap(self, other: "Region") -> float:
        """Intersection over union, with both squares taken as upright."""
        reach = (self.side + other.side) / 2
        width, height = (
            max(0.0, min(reach - abs(gap), self.side, other.side))
            for gap in (self.x - other.x, self.y - other.y)
        )
        return width * height / (self.side**2 + other.side**2 - width * height)


def _angle(pointing: Floats) -> float:
    return math.atan2(pointing[0], -pointing[1])


def _axes(angle: float, mirrored: bool = False) -> Floats:
    """Rows: the picture's directions of a region's right and of its down."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[-cos, -sin] if mirrored else [cos, sin], [-sin, cos]])
