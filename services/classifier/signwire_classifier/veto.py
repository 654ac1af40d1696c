"""Keeps a raised middle finger from being read as a sign, whatever the alphabet."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from signwire.arrays import Floats
from signwire.hands.middle_finger import RUDE, MiddleFingerDetector
from signwire.hands.window import unpack_window
from signwire.messages import Hand, Reading
from signwire.packs.labels import REST


class Veto:
    def __init__(self) -> None:
        self._detector = MiddleFingerDetector()

    def __call__(self, readings: Sequence[Reading], hands: Sequence[Hand]) -> list[Reading]:
        """Turns into `rest` each reading of a hand that made the gesture at its moment."""
        by_id = {hand.id: hand for hand in hands}
        shapes = {
            reading.id: points
            for reading in readings
            if (points := _shape_at(by_id[reading.id], reading.moment)) is not None
        }
        verdicts = dict(zip(shapes, self._detector(list(shapes.values())), strict=True))
        return [_resting(r) if verdicts.get(r.id, 0) >= RUDE else r for r in readings]


def _shape_at(hand: Hand, moment: float) -> Floats | None:
    """A window has no depth."""
    if hand.window is None:
        return None
    times, points = unpack_window(hand.window)
    seen = np.flatnonzero(np.isfinite(points).all(axis=(1, 2)))
    if not len(seen):
        return None
    nearest = seen[np.abs(times[seen] - moment).argmin()]
    return np.column_stack([points[nearest], np.full(21, np.nan)])


def _resting(reading: Reading) -> Reading:
    return replace(reading, probabilities=dict.fromkeys(reading.probabilities, 0.0) | {REST: 1.0})
