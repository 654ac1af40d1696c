"""Decides when and where to search for new hands."""

import math
from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray

from signwire.arrays import Floats, Image
from signwire.hands.geometry import Sighting
from signwire.hands.tracking.networks import WINDOW_FRACTION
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
# Motion is searched in the detector's small window if that leaves this margin on each side...
_WINDOW_MARGIN_CELLS = 4
# ...and is this many times as wide as a square of all that moved. A large hand needs the room.
_ROOM_SCALE = 5
# A person who sits still sways, and so does a camera in the hand. Edges may shift by this much.
_SWAY_CELLS = 0.25
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class Lookout:
    """Compares each part of one video's picture with how it looked when it was last searched.

    It is wary while it is `eager` or has just lost a hand: it then waits for no turn, overlooks no
    sway, and keeps to the detector's full size.
    """

    def __init__(self, *, eager: bool = False) -> None:
        self._eager = eager
        self.waiting = False  # Whether it left the last frame for a later search.
        self._searched: Image | None = None
        self._moved, self._cell_px = np.zeros((0, 0), bool), 1.0
        self._frame_s = self._search_s = self._sweep_s = self._loss_s = -math.inf

    def report_loss(self, time: float) -> None:
        """A followed hand is gone. It may be anywhere, and it may not have moved."""
        self._sweep_s, self._loss_s = -math.inf, time

    def area_to_search(self, image: Image, time: float, hands: Iterable[Sighting]) -> Region | None:
        """Takes the area that it returns as searched."""
        next_frame_s, self._frame_s = time + (time - self._frame_s), time
        sweep_is_due = time - self._sweep_s >= SWEEP_GAP_S
        wary = self._eager or time - self._loss_s <= _HURRY_S
        can_wait = next_frame_s - self._search_s <= SEARCH_GAP_S + _CLOCK_SLACK_S
        self.waiting = can_wait and not (wary or sweep_is_due)
        if self.waiting:
            return None

        cells, cell_px = _thumbnail(image), max(image.shape[:2]) / _CELLS
        searched = cells if self._searched is None else self._searched
        moved = _changes(searched, cells, 0 if wary else _SWAY_CELLS)
        for hand in hands:
            moved[_cells_under(hand.landmarks[:, :2] / cell_px)] = False
        self._moved, self._cell_px, count = moved, cell_px, int(np.count_nonzero(moved))
        if count < _MIN_MOVED_CELLS and not sweep_is_due:
            return None

        self._search_s = time
        left, top, width, height = cv2.boundingRect(moved.view(np.uint8))
        side = _side(max(width, height), count, wary)
        if sweep_is_due or side >= _CELLS:
            self._searched, self._sweep_s = cells, time
            return Region.whole(image)
        searched[moved] = cells[moved]
        return Region((left + width / 2) * cell_px, (top + height / 2) * cell_px, side * cell_px)

    def saw_motion_in(self, region: Region) -> bool:
        """Since the search before the latest."""
        corners = np.array([[-0.5], [0.5]]) * region.side + (region.x, region.y)
        moved = self._moved[_cells_under(corners / self._cell_px)]
        return int(np.count_nonzero(moved)) >= _MIN_MOVED_CELLS


def _side(extent: int, moved: int, wary: bool) -> float:
    """In cells, of the area to search for `moved` cells that span `extent`."""
    window = _CELLS * WINDOW_FRACTION
    needed = max(extent + 2 * _WINDOW_MARGIN_CELLS, _ROOM_SCALE * math.sqrt(moved))
    if needed < window and not wary:
        return max(needed, window * _MIN_AREA_FRACTION)
    return max(extent * _AREA_SCALE, _CELLS * _MIN_AREA_FRACTION)


def _changes(before: Image, after: Image, sway_cells: float) -> NDArray[np.bool_]:
    """The cells whose colour is not between their own and a step toward some neighbour's."""
    low, high = (
        cv2.addWeighted(before, 1 - sway_cells, extreme(before, _NEIGHBOURS), sway_cells, slack)
        for extreme, slack in ((cv2.erode, -_CHANGE_LEVELS), (cv2.dilate, _CHANGE_LEVELS))
    )
    return np.asarray(cv2.inRange(after, low, high) == 0)


def _thumbnail(image: Image) -> Image:
    height, width = image.shape[:2]
    columns, rows = (max(1, round(side * _CELLS / max(width, height))) for side in (width, height))
    # Sampling first keeps the cost the same for a picture of any size.
    size = columns * _SAMPLES_PER_CELL, rows * _SAMPLES_PER_CELL
    samples = cv2.resize(image, size, interpolation=cv2.INTER_NEAREST)
    return np.asarray(cv2.resize(samples, (columns, rows), interpolation=cv2.INTER_AREA), np.uint8)


def _cells_under(points: Floats) -> tuple[slice, slice]:
    xs, ys = np.maximum(points, 0).T.tolist()
    return slice(int(min(ys)), math.ceil(max(ys))), slice(int(min(xs)), math.ceil(max(xs)))
