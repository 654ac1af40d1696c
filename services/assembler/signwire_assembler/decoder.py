"""Finds the spellings that best explain a word's holds, by beam search. Scores are in nats."""

import heapq
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from signwire_assembler.evidence import Evidence, typical_hold_s, weigh
from signwire_assembler.holds import Hold
from signwire_assembler.language import END
from signwire_assembler.symbols import Symbols

# A doubling movement this long is as likely to be meant as not, for a signer who holds each
# letter for a second. It shrinks with the square root of the pace.
_DOUBLING_S = 0.2
# A second hold that looks like the first repeats its mistakes, so its doubts count for this much.
_ECHO = 0.2
# What it costs to assume a doubling that the hand did not show, or a letter that left no hold.
_UNSEEN_DOUBLE, _UNSEEN_LETTER = -3.0, -6.0
_THIRD_IN_A_ROW = -3.0
# The chance of a new letter though the hand was not seen to move. A picture shows no movement.
_UNMOVED, _UNWATCHED = 0.02, 0.25
# Only a signer whose holds are this short skips letters.
_FLUENT_HOLD_S = 0.3
# The least time in which a second J or Z can follow the first.
_REDRAW_S = 0.2
# What it costs to keep, beside a J or Z, a letter that the stroke itself looks like.
_BESIDE_STROKE = -1.5
# Letters all held this long are meant, however much the hand rests between them.
_DELIBERATE_S = 0.4
# A language model must beat a blind choice among about this many letters.
_BLIND_CHOICES = 20
_BEAM, _BEAM_NATS = 24, 12.0


@dataclass(frozen=True)
class Prior:
    """What a decoder believes about spellings, and how far that may overrule the hand."""

    log_chance: Callable[[str], float] | None = None
    weight: float = 1.0
    dearest_change: float = 4.0  # No reading of a hold is tried that is this far behind its best.
    doubt: float = 0.0  # The chance that even a firm hold is wrong.


class Letter(NamedTuple):
    first_hold: int
    last_hold: int
    seconds: float
    certainty: float

    def silent(self) -> "Letter":
        """The same stretch of holds as part of a stroke, for which they are no evidence."""
        return self._replace(seconds=0.0, certainty=0.0)

    def joined(self, later: "Letter") -> "Letter":
        seconds, certainty = self.seconds + later.seconds, max(self.certainty, later.certainty)
        return Letter(self.first_hold, later.last_hold, seconds, certainty)


class Spelling(NamedTuple):
    text: str = ""
    score: float = 0.0
    letters: tuple[Letter, ...] = ()

    def plus(self, text: str, letter: Letter, score: float) -> "Spelling":
        return Spelling(self.text + text, self.score + score, (*self.letters, letter))

    def prolonged(self, letter: Letter, score: float) -> "Spelling":
        *earlier, last = self.letters
        return Spelling(self.text, self.score + score, (*earlier, last.joined(letter)))

    def composure(self, holds: Sequence[Hold]) -> float:
        """From 0 to 1. Gestures pass through letters, with rests between them."""
        if len(self.letters) > 1 and all(x.seconds > _DELIBERATE_S for x in self.letters):
            return 1.0
        first, last = holds[self.letters[0].first_hold], holds[self.letters[-1].last_hold]
        resting = (last.resting_s - first.resting_s) / (last.end - first.start + 0.05)
        return (1 - min(1.0, resting)) ** 2

    def without_last(self) -> "Spelling":
        return Spelling(self.text[:-1], self.score, self.letters[:-1])


class Decoder:
    def __init__(self, symbols: Symbols, prior: Prior) -> None:
        self._symbols, self._strokes = symbols, symbols.strokes
        self._prior = prior

    def decode(self, holds: Sequence[Hold]) -> list[Spelling]:
        """The likeliest first."""
        prior, typical_s = self._prior, typical_hold_s(holds)
        weighed = weigh(holds, self._symbols, prior.dearest_change, prior.doubt)
        beam = [Spelling()]
        for new in weighed:
            if prior.log_chance and typical_s < _FLUENT_HOLD_S and new.hold.moved > 0.5:
                beam = self._best([*beam, *self._with_unseen_letters(beam, new.index)])
            grown = [old._replace(score=old.score + new.nothing) for old in beam]
            for text in new.letters:
                letter = Letter(new.index, new.index, new.hold.seconds, new.certainty[text])
                for old in beam:
                    if old.text.endswith(text):
                        before = weighed[old.letters[-1].last_hold]
                        grown += self._same_again(old, letter, before, new, typical_s)
                    else:
                        grown += self._another(old, text, letter, new)
            beam = self._best(grown)
        return sorted(map(self.ended, beam), key=lambda spelling: -spelling.score)

    def ended(self, spelling: Spelling) -> Spelling:
        """With what this decoder thinks of it as a whole word added to its score."""
        return spelling._replace(score=spelling.score + self._expectation(spelling.text + END))

    def _another(
        self, old: Spelling, text: str, letter: Letter, new: Evidence
    ) -> Iterator[Spelling]:
        """Each way in which `old` may go on, if the hold is a letter other than its last."""
        score = new.letters[text]
        onset = math.log(
            max(new.hold.moved, _UNMOVED if self._symbols.sees_movement else _UNWATCHED)
        )
        if (drawn := self._strokes.get(old.text[-1:])) and text in drawn.after:
            yield old.prolonged(letter.silent(), score)
            onset += _BESIDE_STROKE
        if (stroke := self._strokes.get(text)) and old.text[-1:] in stroke.before:
            lead = old.letters[-1].silent()
            yield from self._another(old.without_last(), text, lead.joined(letter), new)
            onset += _BESIDE_STROKE
        grown = old.plus(text, letter, score + onset)
        yield grown
        if self._prior.log_chance:
            yield grown.plus(text, letter._replace(seconds=0.0), _UNSEEN_DOUBLE)

    def _same_again(
        self, old: Spelling, letter: Letter, before: Evidence, new: Evidence, typical_s: float
    ) -> Iterator[Spelling]:
        """The hold is `old`'s last letter: still held, or doubled. A word is never doubled."""
        text = old.text[-1]
        score = new.letters[text]
        if new.hold.top == before.hold.top and new is not before:
            score += (1 - _ECHO) * (new.letters[new.hold.top] - score)
        if text in self._symbols.words:
            yield old.prolonged(letter, score)
            return
        moving_s = new.hold.repeating_s - before.hold.repeating_s
        if text in self._strokes and new.hold.start - before.hold.end < _REDRAW_S:
            moving_s = 0.0
        # Both halves of a doubled letter are held. A fidget comes at any time.
        balance = min(1.0, 2 * min(old.letters[-1].seconds, letter.seconds) / typical_s)
        odds = (balance * moving_s / _DOUBLING_S) ** 2 / typical_s + 1e-6
        yield old.prolonged(letter, score - math.log1p(odds))
        third = _THIRD_IN_A_ROW if old.text.endswith(2 * text) and not text.isdigit() else 0.0
        yield old.plus(text, letter, score - math.log1p(1 / odds) + third)

    def _with_unseen_letters(self, beam: list[Spelling], index: int) -> Iterator[Spelling]:
        unseen = Letter(index, index, 0.0, 0.0)
        for old in beam[:4]:
            if old.text:
                yield from (old.plus(text, unseen, _UNSEEN_LETTER) for text in self._symbols.all)

    def _best(self, spellings: list[Spelling]) -> list[Spelling]:
        best = {s.text: s for s in sorted(spellings, key=lambda spelling: spelling.score)}
        totals = {text: s.score + self._expectation(text) for text, s in best.items()}
        kept = heapq.nlargest(_BEAM, totals, key=totals.__getitem__)
        nats = _BEAM_NATS if self._prior.log_chance else self._prior.dearest_change
        return [best[text] for text in kept if totals[text] > totals[kept[0]] - nats]

    def _expectation(self, text: str) -> float:
        if not self._prior.log_chance or text in ("", END):
            return 0.0
        blind = -len(text) * math.log(_BLIND_CHOICES)
        return self._prior.weight * (self._prior.log_chance(text) - blind)
