"""What the readers and the veto share: hands with their checked windows, and their labels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from signwire.arrays import Floats
from signwire.hands.geometry import palm_centre, palm_length
from signwire.hands.window import Trail, unpack_window
from signwire.messages import MAX_PIXELS, Hand
from signwire.packs.labels import NOT_LETTERS

PAIR_ID = 0
"""The id of a two-handed pack's reading, which outlasts either hand's own."""
# A still picture is offered as a letter. It gets the likeliest one, unless it is this surely none.
_PLAINLY_NO_LETTER = 0.9
# Within this, a hand's height and palm are within what a reading may say.
_FARTHEST_PX = MAX_PIXELS / 4


class Scene(NamedTuple):
    """The hands of one frame. One with no window, or with one that is no hand's, has no trail."""

    time: float
    hands: list[tuple[Hand, Trail | None]]


def scene_of(time: float, hands: Sequence[Hand]) -> Scene:
    return Scene(time, [(hand, _trail_of(hand)) for hand in hands])


def _trail_of(hand: Hand) -> Trail | None:
    if hand.window is None:
        return None
    trail = Trail(*unpack_window(hand.window))
    return trail if trail.farthest <= _FARTHEST_PX else None


def heights_and_palms(trails: Sequence[Trail]) -> list[tuple[float, float]]:
    """The y and the length of each palm, where it was last seen."""
    last = np.array([trail.seen_points[-1] for trail in trails])
    return list(zip(palm_centre(last)[:, 1].tolist(), palm_length(last).tolist(), strict=True))


def by_label(labels: Sequence[str], probabilities: Floats) -> list[dict[str, float]]:
    """One mapping for each row. NaN becomes 0."""
    rows = np.fmin(np.fmax(probabilities, 0), 1).round(5).tolist()
    return [dict(zip(labels, row, strict=True)) for row in rows]


def likeliest_sign(shapes: Sequence[str], probabilities: Floats) -> tuple[str, float]:
    offered = np.isin(shapes, NOT_LETTERS, invert=True) | (probabilities > _PLAINLY_NO_LETTER)
    best = int((probabilities + offered).argmax())
    return shapes[best], float(probabilities[best])
