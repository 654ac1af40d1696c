"""A reading of a word's holds, and the beam that keeps the best. Scores are in nats."""

import math
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter

from msgspec import Struct

from signwire_assembler.holds import Hold

# Letters all held this long are meant, however much the hand rests between them.
_DELIBERATE_S = 0.4
_BEAM = 24


class Letter(Struct, frozen=True, gc=False):
    first_hold: int
    last_hold: int
    seconds: float
    certainty: float

    def silent(self) -> "Letter":
        """The same stretch of holds as part of a stroke, for which they are no evidence."""
        return Letter(self.first_hold, self.last_hold, 0.0, 0.0)

    def joined(self, later: "Letter") -> "Letter":
        seconds, certainty = self.seconds + later.seconds, max(self.certainty, later.certainty)
        return Letter(self.first_hold, later.last_hold, seconds, certainty)


class Spelling(Struct, frozen=True, gc=False):
    text: str = ""
    score: float = 0.0
    letters: tuple[Letter, ...] = ()

    def plus(self, text: str, letter: Letter, score: float) -> "Spelling":
        return Spelling(self.text + text, self.score + score, (*self.letters, letter))

    def rescored(self, score: float) -> "Spelling":
        return Spelling(self.text, self.score + score, self.letters)

    def prolonged(self, letter: Letter, score: float) -> "Spelling":
        letters = (*self.letters[:-1], self.letters[-1].joined(letter))
        return Spelling(self.text, self.score + score, letters)

    def composure(self, holds: Sequence[Hold]) -> float:
        """From 0 to 1. Gestures pass through letters, with rests between them."""
        if len(self.letters) > 1 and all(x.seconds > _DELIBERATE_S for x in self.letters):
            return 1.0
        first, last = holds[self.letters[0].first_hold], holds[self.letters[-1].last_hold]
        resting = (last.resting_s - first.resting_s) / (last.end - first.start + 0.05)
        return (1 - min(1.0, resting)) ** 2

    def without_last(self) -> "Spelling":
        return Spelling(self.text[:-1], self.score, self.letters[:-1])


class Beam:
    """The best spelling of each text, for the few texts that are within `nats` of the best."""

    def __init__(self, nats: float, expectation: Callable[[str], float] | None) -> None:
        self._nats, self._expectation = nats, expectation
        self._kept: dict[str, tuple[float, Spelling]] = {}
        self.floor = -math.inf  # A total that is no higher has no chance.

    def offer(self, spellings: Iterable[Spelling]) -> None:
        for spelling in spellings:
            text, total = spelling.text, spelling.score
            if self._expectation:
                total += self._expectation(text)
            if total > self.floor and not (text in self._kept and total < self._kept[text][0]):
                self._kept[text] = total, spelling
                self.floor = max(self.floor, total - self._nats)
        if len(self._kept) > 1.5 * _BEAM:
            self._kept = {each[1].text: each for each in self.best()}

    def best(self) -> list[tuple[float, Spelling]]:
        """Each with its total, which includes what is expected of its text. The highest first."""
        ranked = sorted(self._kept.values(), key=itemgetter(0), reverse=True)[:_BEAM]
        if len(ranked) == _BEAM:
            self.floor = max(self.floor, ranked[-1][0])
        return [each for each in ranked if each[0] >= self.floor]
