"""Decides when and where to search for new hands."""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from signwire.arrays import Floats, Image
from signwire.hands.geometry import Sighting
from signwire.hands.tracking.regions import Region

# While the picture moves, searches are at most this far apart. The censor relies on it.
SEARCH_GAP_S = 0.1
# Lets three frames of a nominal 30 a second count as a tenth of a second.
_CLOCK_SLACK_S = 0.004
# A still hand that a search missed gets another chance this often.
SWEEP_GAP_S = 1.0
# Cells along the picture's long side. The smallest palm that the detector finds covers a few.
_CELLS = 48
# Each cell is the mean of this many samples squared, which evens out sensor noise.
_SAMPLES_PER_CELL = 4
# Of 255, in any one colour: above compression noise, below skin against a wall of like colour.
_CHANGE_LEVELS = 12
# What moved may be only the fingers of a hand, so a search takes in this much more...
_AREA_SCALE = 1.5
# ...and never less than this fraction of the picture's long side.
_MIN_AREA_FRACTION = 0.7


class Lookout:
    """Compares each part of one video's picture with how it looked when it was last searched."""

    def __init__(self) -> None:
        self._searched: Image | None = None
        self._frame_s = self._search_s = self._sweep_s = -math.inf

    def area_to_search(
        self, image: Image, time: float, hands: Iterable[Sighting], *, urgent: bool
    ) -> Region | None:
        """The caller must search the area. An `urgent` search does not wait for its turn."""
        next_frame_s, self._frame_s = time + (time - self._frame_s), time
        if self._searched is None or time - self._sweep_s >= SWEEP_GAP_S:
            self._searched, self._search_s, self._sweep_s = _thumbnail(image), time, time
            return Region.whole(image)
        if not urgent and next_frame_s - self._search_s <= SEARCH_GAP_S + _CLOCK_SLACK_S:
            return None

        whole, cells = Region.whole(image), _thumbnail(image)
        cell_px = whole.side / _CELLS
        moved = np.asarray(cv2.absdiff(cells, self._searched).max(axis=2) > _CHANGE_LEVELS)
        for hand in hands:
            corners = hand.landmarks[:, :2].min(axis=0), hand.landmarks[:, :2].max(axis=0)
            moved[_cells_between(*corners, cell_px)] = False
        if not moved.any():
            return None

        self._search_s = time
        left, top, width, height = np.multiply(cv2.boundingRect(moved.view(np.uint8)), cell_px)
        self._searched[moved] = cells[moved]
        side = max(max(width, height) * _AREA_SCALE, whole.side * _MIN_AREA_FRACTION)
        if side >= whole.side:
            self._searched, self._sweep_s = cells, time
            return whole
        return Region(left + width / 2, top + height / 2, side)


def _thumbnail(image: Image) -> Image:
    height, width = image.shape[:2]
    columns, rows = (max(1, round(side * _CELLS / max(width, height))) for side in (width, height))
    # Sampling first keeps the cost the same for a picture of any size.
    size = columns * _SAMPLES_PER_CELL, rows * _SAMPLES_PER_CELL
    samples = cv2.resize(image, size, interpolation=cv2.INTER_NEAREST)
    return np.asarray(cv2.resize(samples, (columns, rows), interpolation=cv2.INTER_AREA), np.uint8)


def _cells_between(low: Floats, high: Floats, cell_px: float) -> tuple[slice, slice]:
    left, top = np.maximum(np.floor(low / cell_px), 0).astype(int)
    right, bottom = np.maximum(np.ceil(high / cell_px), 0).astype(int)
    return slice(top, bottom), slice(left, right)
