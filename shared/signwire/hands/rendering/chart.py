"""The pictures of an alphabet chart."""

import cv2
import numpy as np

from signwire.arrays import Image
from signwire.hands.geometry import INDEX_TIP, LITTLE_TIP
from signwire.hands.rendering.choreography import Timeline
from signwire.hands.rendering.drawing import draw_hand
from signwire.hands.rendering.footage import BACKGROUND, INK, Footage

_PENS = {"j": LITTLE_TIP, "z": INDEX_TIP}
_PX_A_STROKE_WIDTH = 120


def chart_picture(name: str, side_px: int = 280) -> Image:
    """A letter or a named handshape. J and Z show their last pose, and the path that led to it."""
    timeline = Timeline().spell(name) if len(name) == 1 else Timeline().show(name)
    footage = Footage(timeline, size=(side_px, side_px))
    moments = map(timeline.at, np.linspace(0, timeline.seconds, 100, endpoint=False))
    path = np.array([footage.landmarks(moment.pose) for moment in moments if moment.pose])
    picture = np.full((side_px, side_px, 3), BACKGROUND, np.uint8)
    draw_hand(picture, path[-1])
    if pen := _PENS.get(name):
        trail = path[:, pen, :2]
        risen = np.flatnonzero(np.diff(trail[:, 1]) >= 0)[0]
        line, width = trail[risen:].round().astype(np.int32), side_px // _PX_A_STROKE_WIDTH
        cv2.polylines(picture, [line], False, INK, max(1, width), cv2.LINE_AA)
    return picture
