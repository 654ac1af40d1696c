"""The small grey square around a hand, which is all that a picture recogniser sees."""

from collections.abc import Sequence

import cv2
import numpy as np

from signwire.arrays import Floats, Image
from signwire.packs.pictures.silhouettes import Grey as Grey
from signwire.packs.pictures.silhouettes import hand_corners, otsu_silhouette, rim

CROP_PX = 128
# The crop's side over the landmarks' longer one. It leaves room for flesh and for a tilt.
MARGIN = 1.4
# A backdrop is plain if this share of the rim is within a fifth of the hand's contrast of one grey.
_PLAIN_RIM_SHARE, _PLAIN_CONTRAST_SHARE = 0.7, 0.2
_LEAST_HAND_SHARE = 0.03  # Of a picture's area. Anything smaller is a mark on the backdrop.


def hand_crop(image: Image, hands: Sequence[Floats]) -> Grey:
    """The square around the landmarks, in pixels, of one hand or of both."""
    points = np.concatenate([hand[:, :2] for hand in hands])
    low, high = points.min(axis=0), points.max(axis=0)
    return _square(image, (low + high) / 2, MARGIN * float((high - low).max()))


def whole_crop(image: Image) -> Grey:
    """For a picture with no landmarks that is known to show a hand."""
    size, outlined = np.array(image.shape[1::-1]), outlined_crop(image)
    return _square(image, size / 2, float(size.max())) if outlined is None else outlined


def outlined_crop(image: Image) -> Grey | None:
    """Frames by its outline whatever stands on a plain backdrop."""
    size = np.array(image.shape[1::-1])
    shrunk = np.maximum(np.rint(size * CROP_PX / size.max()), 1).astype(int)
    grey = resized(_grey(image), *shrunk)
    hand = otsu_silhouette(grey)
    if hand.mean() >= _LEAST_HAND_SHARE:
        backdrop = np.median(rim(grey))
        contrast = abs(np.median(grey[hand]) - backdrop)
        if (abs(rim(grey) - backdrop) < _PLAIN_CONTRAST_SHARE * contrast).mean() > _PLAIN_RIM_SHARE:
            return hand_crop(image, [(hand_corners(hand) + 0.5) * size / shrunk])
    return None


def resized(grey: Grey, width: int, height: int) -> Grey:
    method = cv2.INTER_AREA if width < grey.shape[1] else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(grey, (width, height), interpolation=method), np.uint8)


def _square(image: Image, centre: Floats, side: float) -> Grey:
    """Where the square overhangs the picture, it has the median grey of the rest's rim."""
    size = np.array(image.shape[1::-1])
    first = np.clip(np.rint(centre - side / 2), 0, size - 1).astype(int)
    last = np.clip(np.rint(centre + side / 2), first + 1, size).astype(int)
    scale = CROP_PX / max(side, 1)
    left, top = np.clip(np.rint((first - centre) * scale + CROP_PX / 2), 0, CROP_PX - 1).astype(int)
    width, height = np.clip(np.rint((last - first) * scale), 1, (CROP_PX - left, CROP_PX - top))
    seen = resized(_grey(image[first[1] : last[1], first[0] : last[0]]), int(width), int(height))
    # Were the edge drawn out instead, a fingertip that touched it would become a longer finger.
    square = np.full((CROP_PX, CROP_PX), np.median(rim(seen)), np.uint8)
    square[top : top + seen.shape[0], left : left + seen.shape[1]] = seen
    return square


def _grey(image: Image) -> Grey:
    return np.asarray(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), np.uint8)
