"""What the two readers share: a hand's checked window, and the making of a reading."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from signwire.arrays import Floats
from signwire.hands.geometry import palm_centre, palm_length
from signwire.hands.window import unpack_window
from signwire.messages import MAX_PIXELS, Hand
from signwire.packs.labels import NOT_LETTERS

PAIR_ID = 0
"""The id of a two-handed pack's reading, which outlasts either hand's own."""
# A still picture is offered as a letter. It gets the likeliest one, unless it is this surely none.
_PLAINLY_NO_LETTER = 0.9


@dataclass(frozen=True)
class Trail:
    times: Floats
    points: Floats  # (times, 21, 2). NaN while the hand was lost.
    height: float  # Of the palm, where it was last seen.
    palm: float


def trail_of(hand: Hand) -> Trail | None:
    """None if the hand has no window, or one that is no hand's."""
    if hand.window is None:
        return None
    times, points = unpack_window(hand.window)
    seen = points[np.isfinite(points).all(axis=(1, 2))]
    if not len(seen) or np.abs(seen).max() > MAX_PIXELS / 10:
        return None
    return Trail(times, points, float(palm_centre(seen[-1])[1]), float(palm_length(seen[-1])))


def by_label(labels: Sequence[str], probabilities: Floats) -> dict[str, float]:
    rounded = np.nan_to_num(probabilities).clip(0, 1).round(5).tolist()
    return dict(zip(labels, rounded, strict=True))


def likeliest_sign(shapes: Sequence[str], probabilities: Floats) -> tuple[str, float]:
    offered = np.isin(shapes, NOT_LETTERS, invert=True) | (probabilities > _PLAINLY_NO_LETTER)
    best = int((probabilities + offered).argmax())
    return shapes[best], float(probabilities[best])
