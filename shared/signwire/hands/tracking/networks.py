"""MediaPipe's two networks, with what goes into them and what their outputs mean."""

import math
from collections.abc import Mapping
from functools import cache

import cv2
import numpy as np

from signwire.arrays import Floats, Image
from signwire.hands.geometry import Sighting
from signwire.hands.raised_finger import RaisedFingerCheck
from signwire.hands.tracking.regions import Region
from signwire.inference import Network

PALM_SIZE_PX = 192
# A search of part of the picture reads this many pixels each way, at under half the cost.
WINDOW_SIZE_PX = 128
WINDOW_FRACTION = WINDOW_SIZE_PX / PALM_SIZE_PX
"""Up to this fraction of the long side, a window shows hands as large as a whole search does."""
HAND_SIZE_PX = 224
# Below mediapipe's 0.5, which wins back the small palms that int8 scores a little low. A false
# palm costs only one reading, since the landmark network has the last word.
_MIN_PALM_SCORE = 0.35
# The network is seldom sure of a fist with one finger up. This finds more of them, but also the
# odd false hand, which does no harm where nothing is being spelled.
_EAGER_PALM_SCORE = 0.2
# A palm that is small in the picture, or at an awkward size, often scores no more than this.
_DOUBTFUL_PALM_SCORE = 0.12
_MIN_PRESENCE = 0.5  # mediapipe's default, so that both back ends let go of a hand together.
_SAME_PALM_OVERLAP = 0.3
# The landmark network was trained to give depth at this fraction of the scale of x and y.
_DEPTH_SCALE = 0.4


@cache
def _anchors(size_px: int) -> Floats:
    """The point from which each of the palm network's guesses is measured."""
    grids = []
    for stride_px, per_cell in (8, 2), (16, 6):
        rows, columns = np.mgrid[:size_px:stride_px, :size_px:stride_px] + stride_px / 2
        grids.append(np.repeat(np.column_stack([columns.ravel(), rows.ravel()]), per_cell, axis=0))
    return np.concatenate(grids)


def palm_crop(image: Image, area: Region, size_px: int = PALM_SIZE_PX) -> Image:
    return area.crop(image, size_px, cv2.BORDER_CONSTANT)


def hand_crop(image: Image, region: Region) -> Image:
    return region.crop(image, HAND_SIZE_PX, cv2.BORDER_REPLICATE)


class PalmDetector:
    def __init__(self, networks: Mapping[int, Network]) -> None:
        """By the size in pixels of the square that each reads."""
        self._networks = networks

    def __call__(self, image: Image, area: Region, eager: bool = False) -> list[Region]:
        """The regions in `area` that may hold a hand, the likeliest first."""
        least = _EAGER_PALM_SCORE if eager else _MIN_PALM_SCORE
        return [palm for palm, _ in self._palms(image, area, PALM_SIZE_PX, least)]

    def sift(self, image: Image, area: Region) -> tuple[list[Region], list[Region]]:
        """The likely regions and the doubtful ones. A small area is read in the window."""
        fits_window = area.side <= WINDOW_FRACTION * max(image.shape[:2])
        size_px = WINDOW_SIZE_PX if fits_window else PALM_SIZE_PX
        palms = self._palms(image, area, size_px, _DOUBTFUL_PALM_SCORE)
        likely = [palm for palm, score in palms if score > _MIN_PALM_SCORE]
        return likely, [palm for palm, _ in palms[len(likely) :]]

    def _palms(
        self, image: Image, area: Region, size_px: int, least: float
    ) -> list[tuple[Region, float]]:
        guesses, logits = self._networks[size_px](palm_crop(image, area, size_px)[None])
        logits = logits.ravel()
        kept = np.flatnonzero(logits > math.log(least / (1 - least)))
        if not len(kept):
            return []
        kept = kept[np.argsort(-logits[kept])]
        # A guess is nine pairs: the centre, the size, the wrist and six more points of the palm.
        pairs = guesses[0, kept].reshape(-1, 9, 2)
        sides = pairs[:, 1].max(axis=1) * (area.side / size_px)
        points = area.to_picture(pairs[:, [0, 2, 4]] + _anchors(size_px)[kept, None], size_px)
        return _merge(points, sides, 1 / (1 + np.exp(-logits[kept])))


def _merge(points: Floats, sides: Floats, scores: Floats) -> list[tuple[Region, float]]:
    """Each palm's mean guess and best score. `points` are centre, wrist and middle knuckle."""
    squares = enumerate(np.column_stack([points[:, 0], sides]).tolist())
    boxes = {i: Region(x, y, side) for i, (x, y, side) in squares if side >= 1}
    palms = []
    while boxes:
        best = next(iter(boxes.values()))
        alike = [i for i, box in boxes.items() if box.overlap(best) > _SAME_PALM_OVERLAP]
        boxes = {i: box for i, box in boxes.items() if i not in alike}
        weights = scores[alike] / scores[alike].sum()
        centre, wrist, knuckle = weights @ points[alike].swapaxes(0, 1)
        region = Region.around_palm(centre, float(weights @ sides[alike]), knuckle - wrist)
        palms.append((region, float(scores[alike[0]])))
    return palms


class LandmarkReader:
    def __init__(self, network: Network, check: RaisedFingerCheck | None) -> None:
        self._network, self._check = network, check

    def __call__(self, image: Image, region: Region) -> Sighting | None:
        outputs, presence, right = self._network(hand_crop(image, region)[None])
        if presence.item() < _MIN_PRESENCE:
            return None
        points = outputs.reshape(21, 3)
        depths = points[:, 2] * (region.side / HAND_SIZE_PX / _DEPTH_SCALE)
        landmarks = np.column_stack([region.to_picture(points[:, :2], HAND_SIZE_PX), depths])
        hand = Sighting(landmarks.astype(np.float32), right.item())
        return self._check(image, hand) if self._check else hand
