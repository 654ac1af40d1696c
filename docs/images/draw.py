"""Draws the pictures beside this file: `python docs/images/draw.py`."""

from pathlib import Path
from string import ascii_lowercase

import cv2
import numpy as np
import PIL.Image

from signwire.arrays import Image
from signwire.hands.geometry import INDEX_TIP, LITTLE_TIP
from signwire.hands.rendering import Footage, Timeline, draw_hand, spell
from signwire.hands.rendering.footage import BACKGROUND, INK

_FOLDER = Path(__file__).parent
_TILE_PX = 180
_COLUMNS = 7
_PENS = {"j": LITTLE_TIP, "z": INDEX_TIP}
_GESTURES = ("open_palm", "thumb_down")
_GIF_FPS = 20  # GIF counts time in hundredths of a second.


def draw_chart() -> None:
    tiles = [_tile(letter.upper(), Timeline().spell(letter)) for letter in ascii_lowercase]
    tiles += [_tile(name.replace("_", " "), Timeline().show(name)) for name in _GESTURES]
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


def _tile(caption: str, timeline: Timeline) -> Image:
    """The timeline's last pose, and the stroke that led to it."""
    footage = Footage(timeline, size=(_TILE_PX, _TILE_PX))
    moments = map(timeline.at, np.linspace(0, timeline.seconds, 100, endpoint=False))
    path = np.array([footage.landmarks(moment.pose) for moment in moments if moment.pose])
    tile = np.full((_TILE_PX, _TILE_PX, 3), BACKGROUND, np.uint8)
    draw_hand(tile, path[-1])
    if pen := _PENS.get(caption.lower()):
        trail = path[:, pen, :2]
        risen = np.flatnonzero(np.diff(trail[:, 1]) >= 0)[0]
        cv2.polylines(tile, [trail[risen:].round().astype(np.int32)], False, INK, 1, cv2.LINE_AA)
    cv2.putText(tile, caption, (8, 20), cv2.FONT_HERSHEY_SIMPLEX, 0.6, INK, 1, cv2.LINE_AA)
    return tile


def _paletted(image: Image, colours: int = 128) -> PIL.Image.Image:
    return PIL.Image.fromarray(image[..., ::-1]).quantize(colours, PIL.Image.Quantize.MAXCOVERAGE)


if __name__ == "__main__":
    draw_chart()
    draw_animation()
