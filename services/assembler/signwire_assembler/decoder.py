"""Finds the spellings that best explain a word's holds, by beam search. Scores are in nats."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from signwire_assembler.evidence import Evidence, typical_hold_s, weigh
from signwire_assembler.holds import Hold
from signwire_assembler.language import END
from signwire_assembler.spellings import Beam, Letter, Spelling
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
# A language model must beat a blind choice among about this many letters.
_BLIND_CHOICES = 20
_BEAM_NATS = 12.0

_Ranked = list[tuple[float, Spelling]]


@dataclass(frozen=True)
class Prior:
    """What a decoder believes about spellings, and how far that may overrule the hand."""

    log_chance: Callable[[str], float] | None = None
    weight: float = 1.0
    dearest_change: float = 4.0  # No reading of a hold is tried that is this far behind its best.
    doubt: float = 0.0  # The chance that even a firm hold is wrong.


class Decoder:
    def __init__(self, symbols: Symbols, prior: Prior) -> None:
        self._symbols, self._strokes = symbols, symbols.strokes
        self._prior = prior
        # One more letter gains this much if it is certain to follow, and never more.
        self._most_gained = prior.weight * math.log(_BLIND_CHOICES) if prior.log_chance else 0.0

    def decode(self, holds: Sequence[Hold]) -> list[Spelling]:
        """The likeliest first."""
        prior, typical_s = self._prior, typical_hold_s(holds)
        weighed = weigh(holds, typical_s, self._symbols, prior.dearest_change, prior.doubt)
        beam = [(0.0, Spelling())]
        for new in weighed:
            if prior.log_chance and typical_s < _FLUENT_HOLD_S and new.hold.moved > 0.5:
                beam = self._with_unseen_letters(beam, new.index)
            grown = self._beam()
            if new.nothing > -math.inf:
                grown.offer([old.rescored(new.nothing) for _, old in beam])
            for text, score in new.letters.items():
                letter = Letter(new.index, new.index, new.hold.seconds, new.certainty[text])
                # A stroke may take the place of the letter before, and so gain any amount.
                most = math.inf if text in self._strokes and prior.log_chance else self._most_gained
                for total, old in beam:
                    if total + score + most <= grown.floor:
                        break
                    if old.text.endswith(text):
                        before = weighed[old.letters[-1].last_hold]
                        grown.offer(self._same_again(old, letter, before, new, typical_s))
                    else:
                        grown.offer(self._another(old, text, letter, new))
            beam = grown.best()
        return sorted((self.ended(s) for _, s in beam), key=lambda spelling: -spelling.score)

    def ended(self, spelling: Spelling) -> Spelling:
        """With what this decoder thinks of it as a whole word added to its score."""
        return spelling.rescored(self._expectation(spelling.text + END))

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
            yield grown.plus(text, replace(letter, seconds=0.0), _UNSEEN_DOUBLE)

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

    def _with_unseen_letters(self, beam: _Ranked, index: int) -> _Ranked:
        unseen, grown = Letter(index, index, 0.0, 0.0), self._beam()
        grown.offer(old for _, old in beam)
        grown.best()
        for total, old in beam[:4]:
            if old.text and total + _UNSEEN_LETTER + self._most_gained > grown.floor:
                grown.offer(old.plus(text, unseen, _UNSEEN_LETTER) for text in self._symbols.all)
        return grown.best()

    def _beam(self) -> Beam:
        if self._prior.log_chance:
            return Beam(_BEAM_NATS, self._expectation)
        return Beam(self._prior.dearest_change, None)

    def _expectation(self, text: str) -> float:
        if not self._prior.log_chance or text in ("", END):
            return 0.0
        blind = -len(text) * math.log(_BLIND_CHOICES)
        return self._prior.weight * (self._prior.log_chance(text) - blind)
