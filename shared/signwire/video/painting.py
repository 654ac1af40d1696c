"""Finds where a picture was painted over."""

import cv2
import numpy as np

from signwire.arrays import Flags, Image

# Paint can match the picture by chance. Gaps in it narrower than this are part of it.
_GAP_PX = 5


def painted_area(before: Image, after: Image) -> Flags:
    """Each patch whole, since pixels left inside one could trace what it hides."""
    same = cv2.inRange(cv2.absdiff(before, after), (0, 0, 0), (0, 0, 0))
    changed = np.pad(same == 0, _GAP_PX).view(np.uint8)
    closed = cv2.morphologyEx(changed, cv2.MORPH_CLOSE, np.ones((_GAP_PX, _GAP_PX), np.uint8))
    outlines, _ = cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    cv2.drawContours(closed, outlines, -1, (1,), cv2.FILLED)
    return closed[_GAP_PX:-_GAP_PX, _GAP_PX:-_GAP_PX].astype(bool)
