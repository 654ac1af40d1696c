"""Cuts one hand's probabilities into holds: stretches in which it may be making one letter.

It cuts too often on purpose. The decoder may join a hold to the one before, or pass over it.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from signwire.arrays import Floats
from signwire.messages import Reading
from signwire.packs.labels import BETWEEN, REPEAT, REST

# Below this chance of being any letter, a moment is part of a gap.
_FAINTEST = 0.04
# A hold is cut where the chance of a letter dips to this share of its height and rises again.
_DIP = 0.6
# A hand that leaves a letter by any way and comes back to it may be forming it anew.
_BETWEEN_AS_REPEAT = 0.3
# A resting shape is ignored until the hand has been out of it this long.
_LEFT_S = 0.2


@dataclass(kw_only=True)
class Hold:
    top: str  # The likeliest letter, in every one of its moments.
    start: float
    end: float
    height: float  # Of the palm, at the start.
    seconds_of: Floats  # For each letter, time weighted by that letter's probability.
    peak_of: Floats  # For each letter, its highest probability.
    moved: float  # The highest chance, since the last hold's peak, that no letter was held.
    resting_s: float  # Time spent at rest in the word, up to this hold's start.
    repeating_s: float = 0.0  # Time spent on doubling movements, up to this hold's middle.
    seconds: float = 0.0
    peak: float = 0.0


class Holds:
    def __init__(self, symbols: Mapping[str, str]) -> None:
        """`symbols` gives the character for each of the pack's signs."""
        self.all: list[Hold] = []
        self._labels, self._letters = list(symbols), list(symbols.values())
        self._open: Hold | None = None
        self._moved, self._repeating_s, self._resting_s = 1.0, 0.0, 0.0
        self._ignored: str | None = None
        self._left_s = 0.0
        self._mending = False

    def add(self, reading: Reading, seconds: float) -> None:
        probabilities, moment = reading.probabilities, reading.moment
        chances = np.array([probabilities.get(label, 0.0) for label in self._labels])
        held, top = float(chances.sum()), self._letters[int(chances.argmax())]
        self._moved = max(self._moved, 1 - held)
        self._repeating_s += seconds * (
            probabilities.get(REPEAT, 0.0) + _BETWEEN_AS_REPEAT * probabilities.get(BETWEEN, 0.0)
        )
        self._resting_s += seconds * probabilities.get(REST, 0.0)
        self._left_s = 0.0 if top == self._ignored and held > 0.5 else self._left_s + seconds
        if self._left_s >= _LEFT_S:
            self._ignored = None
        if held < _FAINTEST or seconds < 1e-6 or top == self._ignored:
            self._open = None
            return
        hold = self._open
        if hold is None or top != hold.top or 1 - self._moved < _DIP * min(hold.peak, held):
            if self._mending and self.all:  # Resting round a deletion is no sign of gesturing.
                self._resting_s = self.all[-1].resting_s
            self._mending = False
            hold = self._open = Hold(
                top=top,
                start=moment,
                end=moment,
                height=reading.height,
                seconds_of=np.zeros_like(chances),
                peak_of=chances,
                moved=self._moved,
                resting_s=self._resting_s,
            )
            self.all.append(hold)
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
        self._open, self._moved, self._mending = None, 1.0, True
        self._repeating_s += 1.0

    def drop_last(self) -> Hold:
        self._open = None
        return self.all.pop()

    def ignore_last(self) -> None:
        """Drops the last hold, and makes no more of it for as long as the hand keeps its shape."""
        self._ignored, self._left_s = self.drop_last().top, 0.0

    def disown(self, until: float) -> None:
        """Drops the holds that began before that time."""
        if self._open and self._open.start < until:
            self.ignore_last()
        self.all[:] = [hold for hold in self.all if hold.start >= until]
