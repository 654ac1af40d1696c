"""MediaPipe's two networks, with what goes into them and what their outputs mean."""

import cv2
import numpy as np

from signwire.arrays import Floats, Image
from signwire.hands.geometry import Sighting
from signwire.hands.raised_finger import RaisedFingerCheck
from signwire.hands.tracking.regions import Region
from signwire.inference import Network

PALM_SIZE_PX = 192
HAND_SIZE_PX = 224
# Below mediapipe's 0.5, which wins back the small palms that int8 scores a little low. A false
# palm costs only one reading, since the landmark network has the last word.
_MIN_PALM_SCORE = 0.35
# The network is seldom sure of a fist with one finger up. This finds more of them, but also the
# odd false hand, which does no harm where nothing is being spelled.
_EAGER_PALM_SCORE = 0.2
_MIN_PRESENCE = 0.5  # mediapipe's default, so that both back ends let go of a hand together.
_SAME_PALM_OVERLAP = 0.3
# The landmark network was trained to give depth at this fraction of the scale of x and y.
_DEPTH_SCALE = 0.4


def _anchors(stride_px: int, per_cell: int) -> Floats:
    rows, columns = np.mgrid[:PALM_SIZE_PX:stride_px, :PALM_SIZE_PX:stride_px] + stride_px / 2
    return np.repeat(np.column_stack([columns.ravel(), rows.ravel()]), per_cell, axis=0)


# The point from which each of the palm network's 2016 guesses is measured.
_ANCHORS = np.concatenate([_anchors(8, 2), _anchors(16, 6)])


def palm_crop(image: Image, area: Region) -> Image:
    return area.crop(image, PALM_SIZE_PX, cv2.BORDER_CONSTANT)


def hand_crop(image: Image, region: Region) -> Image:
    return region.crop(image, HAND_SIZE_PX, cv2.BORDER_REPLICATE)


class PalmDetector:
    def __init__(self, network: Network) -> None:
        self._network = network

    def __call__(self, image: Image, area: Region, eager: bool = False) -> list[Region]:
        """The regions in `area` that may hold a hand, the likeliest first."""
        guesses, logits = self._network(palm_crop(image, area)[None])
        logits = logits.ravel()
        least = _EAGER_PALM_SCORE if eager else _MIN_PALM_SCORE
        kept = np.flatnonzero(logits > np.log(least / (1 - least)))
        kept = kept[np.argsort(-logits[kept])]
        # A guess is nine pairs: the centre, the size, the wrist and six more points of the palm.
        pairs = guesses[0, kept].reshape(-1, 9, 2)
        sides = pairs[:, 1].max(axis=1) * (area.side / PALM_SIZE_PX)
        points = area.to_picture(pairs[:, [0, 2, 4]] + _ANCHORS[kept, None], PALM_SIZE_PX)
        return _merge(points, sides, 1 / (1 + np.exp(-logits[kept])))


def _merge(points: Floats, sides: Floats, scores: Floats) -> list[Region]:
    """Averages the guesses at each palm. `points` are centre, wrist and middle knuckle."""
    boxes = {i: Region(points[i, 0, 0], points[i, 0, 1], s) for i, s in enumerate(sides) if s >= 1}
    regions = []
    while boxes:
        best = next(iter(boxes.values()))
        alike = [i for i, box in boxes.items() if box.overlap(best) > _SAME_PALM_OVERLAP]
        boxes = {i: box for i, box in boxes.items() if i not in alike}
        centre, wrist, knuckle = np.average(points[alike], axis=0, weights=scores[alike])
        side = float(np.average(sides[alike], weights=scores[alike]))
        regions.append(Region.around_palm(centre, side, knuckle - wrist))
    return regions


class LandmarkReader:
    def __init__(self, network: Network, check: RaisedFingerCheck | None) -> None:
        self._network, self._check = network, check

    def __call__(self, image: Image, region: Region) -> Sighting | None:
        outputs, presence, right, _ = self._network(hand_crop(image, region)[None])
        if presence.item() < _MIN_PRESENCE:
            return None
        points = outputs.reshape(21, 3)
        depths = points[:, 2] * (region.side / HAND_SIZE_PX / _DEPTH_SCALE)
        landmarks = np.column_stack([region.to_picture(points[:, :2], HAND_SIZE_PX), depths])
        hand = Sighting(landmarks.astype(np.float32), right.item())
        return self._check(image, hand) if self._check else hand
