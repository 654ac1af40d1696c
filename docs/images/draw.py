"""Draws the pictures beside this file: `python docs/images/draw.py`."""

from pathlib import Path
from string import ascii_lowercase

import cv2
import numpy as np
import PIL.Image

from signwire.arrays import Image
from signwire.hands.rendering import spell
from signwire.hands.rendering.chart import chart_picture
from signwire.hands.rendering.footage import INK

_FOLDER = Path(__file__).parent
_TILE_PX = 180
_COLUMNS = 7
_GESTURES = ("open_palm", "thumb_down")
_GIF_FPS = 20  # GIF counts time in hundredths of a second.


def draw_chart() -> None:
    tiles = [_tile(name) for name in (*ascii_lowercase, *_GESTURES)]
    rows = [np.hstack(tiles[first : first + _COLUMNS]) for first in range(0, len(tiles), _COLUMNS)]
    _paletted(np.vstack(rows)).save(_FOLDER / "alphabet.png", optimize=True)


def draw_animation() -> None:
    frames = list(spell("I LOVE ML", fps=_GIF_FPS, size=(320, 240)))
    # One palette for all frames lets each store only what changed.
    sheet = _paletted(np.vstack(frames), colours=48)
    first, *rest = (
        sheet.crop((0, top, sheet.width, top + len(frames[0])))
        for top in range(0, sheet.height, len(frames[0]))
    )
    first.save(_FOLDER / "i-love-ml.gif", append_images=rest, duration=1000 / _GIF_FPS, loop=0)


def _tile(name: str) -> Image:
    tile = chart_picture(name, _TILE_PX)
    caption = name.upper() if len(name) == 1 else name.replace("_", " ")
    cv2.putText(tile, caption, (8, 20), cv2.FONT_HERSHEY_SIMPLEX, 0.6, INK, 1, cv2.LINE_AA)
    return tile


def _paletted(image: Image, colours: int = 128) -> PIL.Image.Image:
    return PIL.Image.fromarray(image[..., ::-1]).quantize(colours, PIL.Image.Quantize.MAXCOVERAGE)


if __name__ == "__main__":
    draw_chart()
    draw_animation()
