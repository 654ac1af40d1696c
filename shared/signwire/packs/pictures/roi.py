"""Finds a hand in a fixed box by background subtraction, for hands that the tracker misses."""

import math

import cv2
import numpy as np

from signwire.arrays import Flags, Floats, Image
from signwire.errors import SignwireError
from signwire.packs.pictures.crops import Grey, hand_crop
from signwire.packs.pictures.silhouettes import hand_corners, largest_patch

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as fractions of the picture."""

_WORKING_PX = 96  # The box's longer side as it is compared. A finger is still a few pixels wide.
_LEAST_CHANGE = 16  # Of 255, in any colour. A webcam's noise stays under it at this size.
_LEAST_HAND_SHARE = 0.02  # Of the box's area.
_AVERAGE_S = 1.0  # The running average's time constant.
_FURNITURE_S = 60.0  # What covers a pixel for this long without changing is not a hand.
# As a logarithm. What was seen in far less light, as a camera woke, is mostly noise.
_MOST_BRIGHTENING = math.log(2)
# A patch whose outline is this much sharper in the background than in the frame has left.
_GHOST_RATIO = 1.3
_GAP = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (3, 3))
_HALO = np.ones((5, 5), np.uint8)


class Roi:
    """One video's box. It takes the first frame for the background, and learns from there on."""

    def __init__(self, box: Box) -> None:
        left, top, right, bottom = box
        if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
            raise SignwireError(
                "The box must be left, top, right and bottom, as fractions of the picture "
                f"from 0 to 1, not {', '.join(f'{side:g}' for side in box)}"
            )
        self._corners = np.array([[left, top], [right, bottom]])
        self._background: _Background | None = None

    @classmethod
    def parse(cls, setting: str) -> "Roi":
        left, top, right, bottom = map(float, setting.split(","))
        return cls((left, top, right, bottom))

    def box_in(self, image: Image) -> Box:
        """In pixels."""
        left, top, right, bottom = (self._corners * image.shape[1::-1]).ravel().tolist()
        return left, top, right, bottom

    def crop(self, image: Image, time: float) -> Grey | None:
        """The hand in the frame captured at `time` seconds, or None if the box is empty."""
        corners = self._corners * image.shape[1::-1]
        first, last = np.floor(corners[0]).astype(int), np.ceil(corners[1]).astype(int)
        size = last - first
        shrunk = np.maximum(size * _WORKING_PX // size.max(), 1)
        inside = image[first[1] : last[1], first[0] : last[0]]
        frame = cv2.resize(inside, shrunk.tolist(), interpolation=cv2.INTER_AREA).astype(np.float32)
        if self._background is None or not self._background.continues(frame, time):
            self._background = _Background(frame, time)
        hand = largest_patch(self._background.subtract(frame, time))
        if hand.mean() < _LEAST_HAND_SHARE:
            return None
        return hand_crop(image, [first + (hand_corners(hand) + 0.5) * size / shrunk])


class _Background:
    """A running average of the pixels that nothing covers."""

    def __init__(self, frame: Floats, time: float) -> None:
        self._average, self._settled = frame.copy(), frame.copy()
        self._settled_at = np.full(frame.shape[:2], time)
        self._clear = np.ones(frame.shape[:2], bool)
        self._time, self._brightening = time, 0.0

    def continues(self, frame: Floats, time: float) -> bool:
        return frame.shape == self._average.shape and time >= self._time

    def subtract(self, frame: Floats, time: float) -> Flags:
        """What covers the background in this frame, from the rest of which it learns."""
        kept = math.exp((self._time - time) / _AVERAGE_S)
        self._brightening = self._brightening * kept + self._follow_light(frame)
        if self._brightening > _MOST_BRIGHTENING:
            self._average, self._brightening = frame.copy(), 0.0
        changed = _differs(frame, self._average).view(np.uint8)
        covered = cv2.morphologyEx(cv2.medianBlur(changed, 3), cv2.MORPH_CLOSE, _GAP) > 0
        stale = self._ghosts(frame, covered) | self._furniture(frame, covered, time)
        covered &= ~stale
        self._clear = cv2.dilate(covered.view(np.uint8), _HALO) == 0
        cv2.copyTo(frame, stale.view(np.uint8), self._average)
        cv2.accumulateWeighted(frame, self._average, 1 - kept, self._clear.view(np.uint8))
        self._time = time
        return covered

    def _follow_light(self, frame: Floats) -> float:
        """Lights what is behind the hand as what is around it is lit. Gives the gain's log."""
        clear = self._clear[::3, ::3]
        if not clear.any():
            return 0.0
        gain = np.median(
            (frame[::3, ::3][clear] + 1) / (self._average[::3, ::3][clear] + 1), axis=0
        )
        self._average = np.clip((self._average + 1) * gain - 1, 0, 255)
        return math.log(gain.mean())

    def _ghosts(self, frame: Floats, covered: Flags) -> Flags:
        """The patches where something that was taken for background has gone."""
        count, patches = cv2.connectedComponents(covered.view(np.uint8))
        outline = covered & (cv2.erode(covered.view(np.uint8), _GAP) == 0)
        now, before = (
            np.bincount(patches[outline], _sharpness(picture)[outline], count)
            for picture in (frame, self._average)
        )
        return np.isin(patches, np.flatnonzero(before > _GHOST_RATIO * now))

    def _furniture(self, frame: Floats, covered: Flags, time: float) -> Flags:
        moved = _differs(frame, self._settled) | ~covered
        cv2.copyTo(frame, moved.view(np.uint8), self._settled)
        self._settled_at[moved] = time
        return np.asarray(time - self._settled_at > _FURNITURE_S)


def _differs(one: Floats, other: Floats) -> Flags:
    return _strongest(cv2.absdiff(one, other)) > _LEAST_CHANGE


def _sharpness(picture: Floats) -> Floats:
    return _strongest(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, _HALO))


def _strongest(colours: cv2.typing.MatLike) -> Floats:
    return np.asarray(np.maximum(np.maximum(colours[..., 0], colours[..., 1]), colours[..., 2]))
