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

    def __call__(
        self, readings: Sequence[Reading], hands: Sequence[Hand], together: bool
    ) -> list[Reading]:
        """Turns into `rest` each reading of a hand that made the gesture at its moment.

        If the hands are read `together`, as a pair or in a box, any of them counts.
        """
        return [
            _resting(reading)
            if self._is_rude([h for h in hands if together or h.id == reading.id], reading.moment)
            else reading
            for reading in readings
        ]

    def _is_rude(self, hands: Sequence[Hand], moment: float) -> bool:
        shapes = [points for hand in hands if (points := _shape_at(hand, moment)) is not None]
        return bool((self._detector(shapes) >= RUDE).any())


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
