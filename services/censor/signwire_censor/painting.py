"""Puts covers on a picture."""

import cv2
import numpy as np

from signwire.arrays import Floats, Image
from signwire.settings import CoverStyle
from signwire_censor.boxes import Covering

BOX_COLOUR = (24, 24, 24)
OBSCURED_COLOUR = (64, 64, 64)
# Along a cover's longer side. With any more, the raised finger gets a cell of its own.
_CELLS = 3
_SCALING = {"pixelate": cv2.INTER_NEAREST, "blur": cv2.INTER_LINEAR}


def painted(image: Image, covering: Covering, style: CoverStyle) -> Image:
    """A copy, unless there is nothing to cover."""
    if not covering:
        return image
    covered = image.copy()
    for box in covering.margins:
        _hide(covered[_area(box)], style)
    cores = [(area, covered[area].copy()) for area in map(_area, covering.cores)]
    for area in map(_area, covering.spared):
        covered[area] = image[area]
    for area, pixels in cores:
        covered[area] = pixels
    return covered


def obscured(width: int, height: int) -> Image:
    return np.full((height, width, 3), OBSCURED_COLOUR, np.uint8)


def _area(box: Floats) -> tuple[slice, slice]:
    left, top, right, bottom = np.maximum(box + np.array([0, 0, 1, 1]), 0).astype(int)
    return slice(top, bottom), slice(left, right)


def _hide(area: Image, style: CoverStyle) -> None:
    if style == "box" or not area.size:
        area[:] = BOX_COLOUR
        return
    size = area.shape[1::-1]
    cells = [max(1, round(_CELLS * side / max(size))) for side in size]
    coarse = cv2.resize(area, cells, interpolation=cv2.INTER_AREA)
    area[:] = cv2.resize(coarse, size, interpolation=_SCALING[style])
