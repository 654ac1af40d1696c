"""Cuts one hand's probabilities into holds: stretches in which it may be making one letter.

It cuts too often on purpose. The decoder may join a hold to the one before, or pass over it.
"""

from dataclasses import dataclass, field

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
    seconds_of: list[float]  # For each letter, time weighted by that letter's probability.
    peak_of: list[float]  # For each letter, its highest probability.
    moved: float  # The highest chance, since the last hold's peak, that no letter was held.
    resting_s: float  # Time spent at rest in the word, up to this hold's start.
    repeating_s: float = 0.0  # Time spent on doubling movements, up to this hold's middle.
    seconds: float = 0.0
    peak: float = 0.0


@dataclass
class Holds:
    symbols: dict[str, str]  # The character for each of the pack's signs.
    all: list[Hold] = field(default_factory=list)
    holding: bool = False  # Whether the last hold is still growing.
    moved: float = 1.0
    repeating_s: float = 0.0
    resting_s: float = 0.0
    ignored: str | None = None
    left_s: float = 0.0
    mending: bool = False

    def add(self, reading: Reading, seconds: float) -> None:
        probabilities, moment = reading.probabilities, reading.moment
        chances = [probabilities.get(label, 0.0) for label in self.symbols]
        held, top = sum(chances), list(self.symbols.values())[chances.index(max(chances))]
        self.moved = max(self.moved, 1 - held)
        self.repeating_s += seconds * (
            probabilities.get(REPEAT, 0.0) + _BETWEEN_AS_REPEAT * probabilities.get(BETWEEN, 0.0)
        )
        self.resting_s += seconds * probabilities.get(REST, 0.0)
        self.left_s = 0.0 if top == self.ignored and held > 0.5 else self.left_s + seconds
        if self.left_s >= _LEFT_S:
            self.ignored = None
        if held < _FAINTEST or seconds < 1e-6 or top == self.ignored:
            self.holding = False
            return
        hold = self.all[-1] if self.holding else None
        if hold is None or top != hold.top or 1 - self.moved < _DIP * min(hold.peak, held):
            if self.mending and self.all:  # Resting round a deletion is no sign of gesturing.
                self.resting_s = self.all[-1].resting_s
            self.mending, self.holding = False, True
            hold = Hold(
                top=top,
                start=moment,
                end=moment,
                height=reading.height,
                seconds_of=[0.0] * len(chances),
                peak_of=chances,
                moved=self.moved,
                resting_s=self.resting_s,
            )
            self.all.append(hold)
        hold.end = moment
        hold.seconds_of = [s + seconds * c for s, c in zip(hold.seconds_of, chances, strict=True)]
        hold.peak_of = [p if p > c else c for p, c in zip(hold.peak_of, chances, strict=True)]
        hold.seconds += seconds * held
        hold.repeating_s += (self.repeating_s - hold.repeating_s) * seconds * held / hold.seconds
        hold.peak = max(hold.peak, held)
        if held >= 0.9 * hold.peak:
            self.moved = 1 - held

    def cut_back(self, count: int) -> None:
        """Keeps the first `count` holds. What comes next is a new letter, even the same one."""
        del self.all[count:]
        self.holding, self.moved, self.mending = False, 1.0, True
        self.repeating_s += 1.0

    def drop_last(self) -> Hold:
        self.holding = False
        return self.all.pop()

    def ignore_last(self) -> None:
        """Drops the last hold, and makes no more of it for as long as the hand keeps its shape."""
        self.ignored, self.left_s = self.drop_last().top, 0.0

    def disown(self, until: float) -> None:
        """Drops the holds that began before that time."""
        if self.holding and self.all[-1].start < until:
            self.ignore_last()
        self.all[:] = [hold for hold in self.all if hold.start >= until]

    def shift(self, seconds: float) -> None:
        for hold in self.all:
            hold.start += seconds
            hold.end += seconds
