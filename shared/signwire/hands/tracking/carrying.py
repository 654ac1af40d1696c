"""Carries a hand's last reading forward while its pixels only slide, and keep their shape."""

from dataclasses import replace

import cv2
import numpy as np

from signwire.arrays import Image
from signwire.hands.geometry import Sighting, palm_length
from signwire.hands.tracking.regions import Region

# However still it is, a hand is read again this often. The censor covers as far back.
LONGEST_CARRY_S = 0.19
# A reading is trusted once the next agrees with it: no landmark moved this far against the rest.
_AGREED_PALMS = 0.12
# Takes in the fingers' edges, and the place where a shut finger would rise.
_MARGIN_PALMS = 0.3
_PATCH_PX = 48
_FLOW_WINDOW = 41, 41
# A pixel has changed if it moved by this share of the patch's contrast, so a dim room is no easier.
_CHANGE_SHARE = 0.4
_MOST_CHANGE_LEVELS = 20  # Of 255. A bright lamp behind the hand must not hide its fingers.
_MOST_CHANGED_PIXELS = 8


def agree(before: Sighting, after: Sighting) -> bool:
    moves = (after.landmarks - before.landmarks)[:, :2]
    return bool(
        np.abs(moves - moves.mean(axis=0)).max() < _AGREED_PALMS * palm_length(after.landmarks)
    )


class Snapshot:
    """How a hand looked in the frame in which it was read."""

    def __init__(self, image: Image, time: float, hand: Sighting) -> None:
        self._read_s, self._hand = time, hand
        xs, ys, _ = hand.landmarks.T.tolist()
        left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
        side = (
            max(right - left, bottom - top) + 2 * _MARGIN_PALMS * palm_length(hand.landmarks).item()
        )
        self._start = self._place = Region((left + right) / 2, (top + bottom) / 2, side)
        self._patch = _patch(image, self._place)
        contrast = float(cv2.meanStdDev(self._patch)[1].max())
        self._change_levels = min(_CHANGE_SHARE * contrast, _MOST_CHANGE_LEVELS)

    def carry(self, image: Image, time: float) -> Sighting | None:
        """The hand in a later frame. None if it has to be read again."""
        if not 0 < time - self._read_s < LONGEST_CARRY_S:
            return None
        centre = np.full((1, 2), (_PATCH_PX - 1) / 2, np.float32)
        flowed, _, _ = cv2.calcOpticalFlowPyrLK(
            self._patch,
            _patch(image, self._place),
            centre,
            centre.copy(),
            winSize=_FLOW_WINDOW,
            maxLevel=0,
        )
        right, down = ((flowed - centre)[0] * (self._place.side / _PATCH_PX)).tolist()
        place = self._place = Region(self._place.x + right, self._place.y + down, self._place.side)
        changes = cv2.absdiff(_patch(image, place), self._patch) > self._change_levels
        if np.count_nonzero(changes) > changes.shape[-1] * _MOST_CHANGED_PIXELS:
            return None
        shift = np.array([place.x - self._start.x, place.y - self._start.y, 0], np.float32)
        return replace(self._hand, landmarks=self._hand.landmarks + shift)


def _patch(image: Image, region: Region) -> Image:
    """Each pixel is the mean of four samples, which evens out sensor noise."""
    samples = region.crop(image, 2 * _PATCH_PX, cv2.BORDER_REPLICATE)
    return np.asarray(
        cv2.resize(samples, (_PATCH_PX, _PATCH_PX), interpolation=cv2.INTER_AREA), np.uint8
    )
