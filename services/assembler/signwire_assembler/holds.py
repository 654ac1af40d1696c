"""Cuts one hand's probabilities into holds: stretches in which it may be making one letter.

It cuts too often on purpose. The decoder may join a hold to the one before, or pass over it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from signwire.arrays import Floats
from signwire.packs.labels import BETWEEN, REPEAT, REST

# Below this chance of being any letter, a moment is part of a gap.
_FAINTEST = 0.04
# A hold is cut where the chance of a letter dips to this share of its height and rises again.
_DIP = 0.6
# A hand that leaves a letter by any way and comes back to it may be forming it anew.
_BETWEEN_AS_REPEAT = 0.3


@dataclass
class Hold:
    start: float
    end: float
    seconds_of: Floats  # For each letter, time weighted by that letter's probability.
    peak_of: Floats  # For each letter, its highest probability.
    moved: float  # The highest chance, since the last hold's peak, that no letter was held.
    repeating_s: float  # Time spent on doubling movements in the word, up to this hold's middle.
    resting_s: float  # Time spent at rest in the word, up to this hold's start.
    seconds: float = 0.0
    peak: float = 0.0


class Holds:
    def __init__(self, letters: Sequence[str]) -> None:
        self.all: list[Hold] = []
        self.resting_s = 0.0
        self._letters = letters
        self._open = False
        self._moved, self._repeating_s = 1.0, 0.0

    def add(self, moment: float, seconds: float, probabilities: Mapping[str, float]) -> None:
        chances = np.array([probabilities.get(letter, 0.0) for letter in self._letters])
        held = float(chances.sum())
        self._moved = max(self._moved, 1 - held)
        self._repeating_s += seconds * (
            probabilities.get(REPEAT, 0.0) + _BETWEEN_AS_REPEAT * probabilities.get(BETWEEN, 0.0)
        )
        self.resting_s += seconds * probabilities.get(REST, 0.0)
        if held < _FAINTEST or not seconds:
            self._open = False
            return
        if not self._continues(chances, held):
            self.all.append(
                Hold(
                    moment,
                    moment,
                    np.zeros_like(chances),
                    chances,
                    self._moved,
                    0.0,
                    self.resting_s,
                )
            )
            self._open = True
        hold = self.all[-1]
        hold.end = moment
        hold.seconds_of += seconds * chances
        hold.peak_of = np.maximum(hold.peak_of, chances)
        hold.seconds += seconds * held
        hold.repeating_s += (self._repeating_s - hold.repeating_s) * seconds * held / hold.seconds
        hold.peak = max(hold.peak, held)
        if held >= 0.9 * hold.peak:
            self._moved = 1 - held

    def cut_back(self, count: int) -> None:
        """Keeps the first `count` holds. What comes next is a new letter, even the same one."""
        del self.all[count:]
        self._open, self._moved = False, 1.0
        self._repeating_s += 1.0

    def _continues(self, chances: Floats, held: float) -> bool:
        if not self._open:
            return False
        hold = self.all[-1]
        dipped = 1 - self._moved < _DIP * min(hold.peak, held)
        return not dipped and chances.argmax() == hold.seconds_of.argmax()
