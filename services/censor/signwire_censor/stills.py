"""Searches a still picture for the gesture, far harder than a video leaves time for."""

import math
from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from signwire.arrays import Floats, Image
from signwire.hands.geometry import Sighting, palm_length
from signwire.hands.middle_finger import MiddleFingerDetector
from signwire.hands.tracking.comparing import palms_apart
from signwire.hands.tracking.networks import (
    HAND_SIZE_PX,
    PALM_SIZE_PX,
    LandmarkReader,
    PalmDetector,
)
from signwire.hands.tracking.regions import Region
from signwire_censor.boxes import Covering, grown, hull, reach_box

# Each look's side as a share of the picture's, with the angles at which it is taken.
_LOOKS = {
    2.2: (0,),
    1.5: (0, -60, 60),
    1.0: (0, -50, 50, 180),
    0.6: (0, -60, 60),
    0.35: (0,),
    0.2: (0,),
}
_STEP_SIDES = 0.65
_SMALLEST_LOOK_PX = 96
_MAX_PALMS = 300
_SAME_PALM_OVERLAP, _SAME_PALM_RADIANS = 0.6, 0.5
_SAME_HAND_PALMS = 0.7
# One reading may call the raised finger the index, so a hand is read again at these sizes and
# angles, and mirrored.
_SECOND_LOOKS = ((1.0, 0), (0.85, -20), (0.85, 20), (1.2, -12), (1.2, 12), (1.45, 0))
_LOOKS_A_HAND = 1 + 2 * len(_SECOND_LOOKS)
_RUDE_SHARE = 0.25
_MARGIN_PALMS = 0.15


class StillSearch:
    def __init__(
        self, detect: PalmDetector, read: LandmarkReader, judge: MiddleFingerDetector
    ) -> None:
        self._detect, self._read, self._judge = detect, read, judge

    def covering(self, image: Image) -> Covering:
        covering = Covering()
        for readings in self._hands(_Pyramid(image)):
            # A look that finds no hand at all is a vote against.
            if self._judge(readings).sum() >= _RUDE_SHARE * _LOOKS_A_HAND:
                box = hull(map(reach_box, readings))
                covering.margins.append(grown(box, _MARGIN_PALMS * float(palm_length(readings[0]))))
        return covering

    def _hands(self, pyramid: "_Pyramid") -> list[list[Floats]]:
        tried: list[Region] = []
        hands: list[list[Sighting]] = []
        for area in _areas(pyramid.image):
            level, scale = pyramid.level(area.side / PALM_SIZE_PX)
            for small in self._detect(level, _scaled(area, 1 / scale), eager=True):
                palm = _scaled(small, scale)
                if len(tried) >= _MAX_PALMS or any(_alike(palm, other) for other in tried):
                    continue
                tried.append(palm)
                first = self._look(pyramid, palm)
                hand = first and self._look(pyramid, Region.around_hand(first.landmarks))
                if hand and all(palms_apart(hand, known[0]) > _SAME_HAND_PALMS for known in hands):
                    hands.append([hand, *self._second_looks(pyramid, hand)])
        return [[reading.landmarks for reading in hand] for hand in hands]

    def _second_looks(self, pyramid: "_Pyramid", hand: Sighting) -> Iterator[Sighting]:
        region = Region.around_hand(hand.landmarks)
        for size, degrees in _SECOND_LOOKS:
            moved = replace(
                region, side=region.side * size, angle=region.angle + math.radians(degrees)
            )
            for mirrored in (False, True):
                if reading := self._look(pyramid, moved, mirrored):
                    yield reading

    def _look(self, pyramid: "_Pyramid", region: Region, mirrored: bool = False) -> Sighting | None:
        level, scale = pyramid.level(region.side / HAND_SIZE_PX)
        hand = self._read(level, replace(_scaled(region, 1 / scale), mirrored=mirrored))
        return hand and replace(hand, landmarks=hand.landmarks * scale)


class _Pyramid:
    """The picture at each half size. A crop that skips many pixels would be mostly noise."""

    def __init__(self, image: Image) -> None:
        self.image = image
        self._levels = [image]
        while max(self._levels[-1].shape) > PALM_SIZE_PX:
            self._levels.append(np.asarray(cv2.pyrDown(self._levels[-1]), np.uint8))

    def level(self, shrink: float) -> tuple[Image, int]:
        index = min(int(math.log2(max(shrink, 1))), len(self._levels) - 1)
        return self._levels[index], 2**index


def _areas(image: Image) -> Iterator[Region]:
    height, width = image.shape[:2]
    for share, angles in _LOOKS.items():
        side = share * max(width, height)
        if share < 1 and side < _SMALLEST_LOOK_PX:
            return
        for y in _centres(height, side):
            for x in _centres(width, side):
                yield from (Region(x, y, side, math.radians(angle)) for angle in angles)


def _centres(length: int, side: float) -> list[float]:
    if side >= length:
        return [length / 2]
    count = math.ceil((length - side) / (_STEP_SIDES * side)) + 1
    return list(np.linspace(side / 2, length - side / 2, count))


def _scaled(region: Region, factor: float) -> Region:
    return replace(region, x=region.x * factor, y=region.y * factor, side=region.side * factor)


def _alike(palm: Region, other: Region) -> bool:
    turn = abs(math.remainder(palm.angle - other.angle, math.tau))
    return palm.overlap(other) > _SAME_PALM_OVERLAP and turn < _SAME_PALM_RADIANS
