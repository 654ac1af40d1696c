"""The 21 landmarks of a hand, in MediaPipe's order. Arrays end in (21, 2) or (21, 3)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from signwire.arrays import Floats

WRIST, THUMB_TIP, INDEX_TIP, MIDDLE_KNUCKLE, MIDDLE_TIP, LITTLE_TIP = 0, 4, 8, 9, 12, 20
PALM = [0, 5, 9, 13, 17]
PARENTS = [0, 1, 2, 3, 0, 5, 6, 7, 0, 9, 10, 11, 0, 13, 14, 15, 0, 17, 18, 19]
"""Bone `i` runs from landmark `PARENTS[i]` to landmark `i + 1`."""

# A palm is about this much longer than it is wide across the knuckles.
_LENGTH_PER_WIDTH = 1.45
# NumPy takes by an array several times faster than it indexes by a list.
_PALM, _PALM_ENDS = np.array(PALM), np.array([MIDDLE_KNUCKLE, 5, WRIST, 17])

Plane = NDArray[np.complexfloating]
"""Points of the picture as x + iy, which NumPy handles far faster than it does pairs."""


@dataclass(frozen=True)
class Sighting:
    """One hand in one picture."""

    landmarks: Floats  # (21, 3), all three in pixels, with y down and z away from the camera.
    right: float  # The probability that it looks like a right hand.


def as_plane(points: Floats) -> Plane:
    """(..., 2) or (..., 3) coordinates to (...) points, in single precision."""
    return np.ascontiguousarray(points[..., :2], np.float32).view(np.complex64)[..., 0]


def as_columns(plane: Plane) -> Floats:
    """(..., n) points to (..., 2 * n) coordinates: x, y, x, y and so on."""
    return np.ascontiguousarray(plane, np.complex64).view(np.float32)


def bones(points: Floats) -> Floats:
    return points[..., 1:, :] - points[..., PARENTS, :]


def palm_centre(points: Floats) -> Floats:
    centre: Floats = points.take(_PALM, -2)[..., :2].sum(axis=-2) / len(PALM)
    return centre


def palm_length(points: Floats) -> Floats:
    """Wrist to knuckles in the picture, or what the width implies when the palm is seen end-on."""
    ends = points.take(_PALM_ENDS, -2)
    spans = ends[..., :2, :] - ends[..., 2:, :]
    lengths = np.hypot(spans[..., 0], spans[..., 1])
    longer: Floats = np.maximum(lengths[..., 0], lengths[..., 1] * _LENGTH_PER_WIDTH)
    return longer
