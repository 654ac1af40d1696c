"""Decides when and where to search for new hands."""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from signwire.arrays import Image
from signwire.hands.geometry import Sighting
from signwire.hands.tracking.regions import Region

# While the picture moves, searches are at most this far apart. The censor relies on it.
SEARCH_GAP_S = 0.1
# Lets three frames of a nominal 30 a second count as a tenth of a second.
_CLOCK_SLACK_S = 0.004
# A still hand that a search missed gets another chance this often.
SWEEP_GAP_S = 1.0
# A hand lost to blur is usually back within this time, so searches do not wait their turn.
_HURRY_S = 0.2
# Cells along the picture's long side. The smallest hand that the detector finds covers about ten.
_CELLS = 48
_MIN_MOVED_CELLS = 5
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

    def __init__(self, search_gap_s: float = SEARCH_GAP_S) -> None:
        self._search_gap_s = search_gap_s
        self.waiting = False  # Whether it left the last frame for a later search.
        self._searched: Image | None = None
        self._frame_s = self._search_s = self._sweep_s = self._loss_s = -math.inf

    def report_loss(self, time: float) -> None:
        """A followed hand is gone. It may be anywhere, and it may not have moved."""
        self._searched, self._loss_s = None, time

    def area_to_search(self, image: Image, time: float, hands: Iterable[Sighting]) -> Region | None:
        """Takes the area that it returns as searched."""
        next_frame_s, self._frame_s = time + (time - self._frame_s), time
        self.waiting = False
        if self._searched is None or time - self._sweep_s >= SWEEP_GAP_S:
            return self._sweep(image, time)
        can_wait = next_frame_s - self._search_s <= self._search_gap_s + _CLOCK_SLACK_S
        if can_wait and time - self._loss_s > _HURRY_S:
            self.waiting = True
            return None

        long_side, cells = max(image.shape[:2]), _thumbnail(image)
        cell_px = long_side / _CELLS
        moved = np.asarray(cv2.absdiff(cells, self._searched).max(axis=2) > _CHANGE_LEVELS)
        for hand in hands:
            moved[_cells_under(hand, cell_px)] = False
        if np.count_nonzero(moved) < _MIN_MOVED_CELLS:
            return None

        left, top, width, height = (n * cell_px for n in cv2.boundingRect(moved.view(np.uint8)))
        side = max(max(width, height) * _AREA_SCALE, long_side * _MIN_AREA_FRACTION)
        if side >= long_side:
            return self._sweep(image, time)
        self._searched[moved], self._search_s = cells[moved], time
        return Region(left + width / 2, top + height / 2, side)

    def _sweep(self, image: Image, time: float) -> Region:
        self._searched, self._search_s, self._sweep_s = _thumbnail(image), time, time
        return Region.whole(image)


def _thumbnail(image: Image) -> Image:
    height, width = image.shape[:2]
    columns, rows = (max(1, round(side * _CELLS / max(width, height))) for side in (width, height))
    # Sampling first keeps the cost the same for a picture of any size.
    size = columns * _SAMPLES_PER_CELL, rows * _SAMPLES_PER_CELL
    samples = cv2.resize(image, size, interpolation=cv2.INTER_NEAREST)
    return np.asarray(cv2.resize(samples, (columns, rows), interpolation=cv2.INTER_AREA), np.uint8)


def _cells_under(hand: Sighting, cell_px: float) -> tuple[slice, slice]:
    points = np.maximum(hand.landmarks[:, :2] / cell_px, 0)
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    return slice(int(top), math.ceil(bottom)), slice(int(left), math.ceil(right))
