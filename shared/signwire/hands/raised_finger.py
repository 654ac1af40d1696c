"""Mends the landmark network's habit of misreading a raised middle finger.

It calls that finger the index or the little one, or overlooks it and reads a fist.
"""

import math
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from signwire.arrays import Floats, Image
from signwire.hands.geometry import INDEX_TIP, MIDDLE_KNUCKLE, WRIST, Sighting, palm_length
from signwire.hands.tracking.regions import Region
from signwire.inference import Network, read_graph

NETWORK = Path(__file__).with_suffix(".onnx")
CROP_PX = 64
SURE = 0.9
"""The probability from which the finger is renamed. A hidden letter is as bad as a leak."""

_INDEX, _MIDDLE, _RING, _LITTLE = (slice(root, root + 4) for root in (5, 9, 13, 17))
# In palms from the wrist: how far a raised fingertip reaches, and how far beyond the other three.
_RAISED_PALMS, _ALONE_PALMS = 1.3, 0.35
# In palms from the wrist: a shut fingertip at most, and a straight middle finger's landmarks.
_SHUT_PALMS, _STRAIGHT_PALMS = 1.15, np.array([[1.0], [1.42], [1.68], [1.9]])
# In lengths from wrist to fingertip. The knuckles tell the fingers apart, so both ends are cut off.
_CROP_CENTRE, _CROP_SIDE = 0.56, 0.8


def stands_alone(landmarks: Floats, tip: int = INDEX_TIP) -> bool:
    """Whether the finger with that tip is raised, and no other."""
    reaches = _reaches(landmarks)
    others = max(reaches[other] for other in range(INDEX_TIP, 21, 4) if other != tip)
    return bool(reaches[tip] > max(_RAISED_PALMS, others + _ALONE_PALMS))


def suspect(landmarks: Floats) -> Floats | None:
    """The four landmarks of what may be a raised middle finger: a lone index, or above a fist."""
    if stands_alone(landmarks):
        return landmarks[_INDEX]
    reaches = _reaches(landmarks)
    is_fist = max(reaches[_MIDDLE][-1], reaches[_RING][-1]) < _SHUT_PALMS
    if is_fist and reaches[INDEX_TIP] < _RAISED_PALMS:
        return straight_middle_finger(landmarks)
    return None


def straight_middle_finger(landmarks: Floats) -> Floats:
    finger: Floats = landmarks[WRIST] + _STRAIGHT_PALMS * (
        landmarks[MIDDLE_KNUCKLE] - landmarks[WRIST]
    )
    return finger


def _reaches(landmarks: Floats) -> Floats:
    lengths = np.hypot(*(landmarks[:, :2] - landmarks[WRIST, :2]).T)
    reaches: Floats = lengths / (palm_length(landmarks) + 1e-6)
    return reaches


def finger_crop(image: Image, wrist: Floats, tip: Floats, size: int = CROP_PX) -> Image:
    """The knuckles, with the fingertip straight above the wrist. A larger size shows more."""
    right, down = (tip - wrist)[:2].tolist()
    x, y = (wrist + _CROP_CENTRE * (tip - wrist))[:2].tolist()
    side = _CROP_SIDE * math.hypot(right, down) * size / CROP_PX
    region = Region(x, y, side, math.atan2(right, -down))
    large = region.crop(image, 2 * size, cv2.BORDER_REPLICATE)
    return np.asarray(cv2.resize(large, (size, size), interpolation=cv2.INTER_AREA), np.uint8)


def with_middle_finger(landmarks: Floats, raised: Floats) -> Floats:
    """The hand with `raised` as its middle finger, flanked by three shut ones."""
    mended = landmarks.copy()
    shut = landmarks[_RING] - landmarks[_RING][0]
    step = (landmarks[_LITTLE][0] - landmarks[_INDEX][0]) / 3
    mended[_MIDDLE] = raised
    for finger, place in (_INDEX, -1), (_RING, 1), (_LITTLE, 2):
        mended[finger] = shut + raised[0] + place * step
    return mended


class RaisedFingerCheck:
    """Looks at the pixels of a hand that has a `suspect`. Any other hand passes unseen."""

    def __init__(self, network: Path = NETWORK) -> None:
        graph = read_graph(network)
        graph.reshape([1, 3, CROP_PX, CROP_PX])
        self._network = Network(graph)

    def __call__(self, image: Image, hand: Sighting) -> Sighting:
        finger = suspect(hand.landmarks)
        if finger is None or self.is_middle(image, hand.landmarks[WRIST], finger[-1]) < SURE:
            return hand
        return replace(hand, landmarks=with_middle_finger(hand.landmarks, finger))

    def is_middle(self, image: Image, wrist: Floats, tip: Floats) -> float:
        """The probability that a lone middle finger is raised toward `tip`."""
        crop = finger_crop(image, wrist, tip).transpose(2, 0, 1)[None]
        return float(self._network(crop * np.float32(1 / 255))[0][0, 1])
