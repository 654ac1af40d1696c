"""Follows a covered finger by its pixels.

As a hand turns, or its palm leaves the picture, the tracker can lose a finger that is still up.
"""

import cv2
import numpy as np

from signwire.arrays import Floats, Image
from signwire.hands.geometry import MIDDLE_TIP, WRIST, palm_centre, palm_length
from signwire.hands.tracking.regions import Region
from signwire_censor.boxes import reach_box

# A patch of the background that happened to match must not be covered for good.
_LONGEST_S = 10.0
_PATCH_PALMS = 0.55
_PATCH_PX = 24
# How far the patch may move in a frame. On a tracked hand, that is less than to the next finger.
_TRACKED_SHIFT_PALMS, _LOST_SHIFT_PALMS = 0.12, 0.6
_LEAST_LIKENESS = 0.75
_MOST_COLOUR_CHANGE = 30  # Of 255, at the patch's centre, which is on the finger.
_TIPS = [8, 12, 16, 20]
_RAISED_PALMS = 1.45


class Finger:
    def __init__(self, time: float, landmarks: Floats, image: Image) -> None:
        self._seen_s, self._palm = time, float(palm_length(landmarks))
        self._place = landmarks[MIDDLE_TIP - 1 : MIDDLE_TIP + 1, :2].mean(axis=0)
        self._centre: Floats | None = palm_centre(landmarks)
        self._box = reach_box(landmarks) - np.tile(self._place, 2)
        self._patch = self._look(image, 0)

    def follow(self, time: float, landmarks: Floats | None, image: Image) -> Floats | None:
        """The box of its hand, if it is still up. `landmarks` are the tracker's, if it has any."""
        if time - self._seen_s > _LONGEST_S or (landmarks is not None and _raises_more(landmarks)):
            return None
        shift, centre = _LOST_SHIFT_PALMS, None if landmarks is None else palm_centre(landmarks)
        if centre is not None and self._centre is not None:
            shift, self._place = _TRACKED_SHIFT_PALMS, self._place + centre - self._centre
        self._centre, border = centre, round(shift / _PATCH_PALMS * _PATCH_PX)
        around = self._look(image, border)
        scores = cv2.matchTemplate(around, self._patch, cv2.TM_CCOEFF_NORMED)
        _, likeness, _, (x, y) = cv2.minMaxLoc(scores)
        middle = _PATCH_PX // 2
        change = cv2.absdiff(around[y + middle, x + middle], self._patch[middle, middle]).max()
        if likeness < _LEAST_LIKENESS or change > _MOST_COLOUR_CHANGE:
            return None
        self._place = self._place + (np.array([x, y]) - border) * self._scale
        return np.asarray(self._box + np.tile(self._place, 2))

    @property
    def _scale(self) -> float:
        return self._palm * _PATCH_PALMS / _PATCH_PX

    def _look(self, image: Image, border: int) -> Image:
        side = _PATCH_PX + 2 * border
        return Region(self._place[0], self._place[1], side * self._scale).crop(
            image, side, cv2.BORDER_REPLICATE
        )


def _raises_more(landmarks: Floats) -> bool:
    """Whether other fingers have come up beside it, as for a B or a U."""
    reaches = np.hypot(*(landmarks[_TIPS, :2] - landmarks[WRIST, :2]).T)
    return int((reaches > _RAISED_PALMS * palm_length(landmarks)).sum()) > 1
