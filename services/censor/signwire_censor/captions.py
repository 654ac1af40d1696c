"""Draws the words being spelled on the outgoing picture."""

import unicodedata
from bisect import bisect_left
from functools import lru_cache
from importlib.metadata import distribution

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from signwire.arrays import Image

# OpenCV's and Pillow's own fonts lack many accented letters. This one comes with Matplotlib.
_FONT = "matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf"
_SIZE_OF_SHORT_SIDE = 1 / 15  # About the size of television subtitles.
_LEAST_SIZE_PX = 10
_MARGIN_OF_SIDE = 0.04
_PADDING_EM = 0.4
_BACKDROP = 0.25  # How much of the picture shows through. White on it has a contrast of 10 or more.
_MOST_CHARACTERS = 300  # More than a line holds.


def draw_captions(image: Image, text: str) -> None:
    """One line at the bottom, in place. A text too long for it loses its start."""
    height, width = image.shape[:2]
    caption = _caption(text[-_MOST_CHARACTERS:], width, height)
    if caption is None:
        return
    rows, columns = caption.shape[:2]
    top, left = height - round(height * _MARGIN_OF_SIDE) - rows, (width - columns) // 2
    if top >= 0 and left >= 0:
        area = image[top : top + rows, left : left + columns]
        area[:] = cv2.addWeighted(area, _BACKDROP, caption, 1, 0)


@lru_cache(maxsize=4)
def _caption(text: str, width: int, height: int) -> Image | None:
    """White letters on black."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if not text:
        return None
    size = max(_LEAST_SIZE_PX, round(min(width, height) * _SIZE_OF_SHORT_SIDE))
    font, padding = _font(size), round(size * _PADDING_EM)
    line = _ending(text, font, width * (1 - 2 * _MARGIN_OF_SIDE) - 2 * padding)
    shape = round(font.getlength(line)) + 2 * padding, sum(font.getmetrics()) + padding
    canvas = Pillow.new("L", shape)
    ImageDraw.Draw(canvas).text((padding, padding // 2), line, 255, font)
    return np.dstack([np.asarray(canvas)] * 3)


def _ending(text: str, font: ImageFont.FreeTypeFont, room_px: float) -> str:
    if font.getlength(text) <= room_px:
        return text
    start = bisect_left(
        range(len(text)), True, key=lambda n: font.getlength(f"… {text[n:]}") <= room_px
    )
    space = text.find(" ", max(start - 1, 0))
    return f"…{text[start if space < 0 else space :]}"


@lru_cache(maxsize=4)
def _font(size_px: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(distribution("matplotlib").locate_file(_FONT)), size_px)
