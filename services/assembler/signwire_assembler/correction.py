"""Turns a finished run of holds into words: what was spelled, what it became, and how surely."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from signwire.packs.pack import Pack
from signwire.settings import Correction
from signwire_assembler.decoder import Decoder, Prior
from signwire_assembler.holds import Hold
from signwire_assembler.language import Language
from signwire_assembler.spellings import Spelling
from signwire_assembler.symbols import Symbols

_PRIORS = {
    "gentle": Prior(weight=0.6, dearest_change=5.0),
    "strong": Prior(weight=1.0, dearest_change=9.0, doubt=0.03),
}
# How far, in nats, a spelling must beat what was spelled. One that no list has is seldom a gain.
_MARGIN_LISTED, _MARGIN_UNLISTED = 0.25, 3.0
# The longer a string, the further any listed word outscores it, though its being clearly spelled
# throughout is all the more reason to believe it. Gentle correction asks this much more for each
# letter after the third, for any change but a doubling.
_MARGIN_A_CLEAR_LETTER, _CLEAR = 0.8, 0.8
_ALTERNATIVES = 3
_SURE, _SURE_ALONE = 0.4, 0.6
# One letter alone is what a gesture most often looks like. A still one must last this long and
# fill this share of its time. A stroke shows only as it ends, and needs half as long.
_ALONE_S, _STEADY_SHARE = 0.2, 0.5


@dataclass(frozen=True)
class Verdict:
    text: str
    spelled: str
    alternatives: list[str]
    start: float
    end: float
    confidence: float
    unsure: bool


class Corrector:
    def __init__(self, pack: Pack, correction: Correction, vocabulary: Mapping[str, str]) -> None:
        self._symbols = symbols = Symbols(pack)
        self._gentle = correction == "gentle"
        self._written = vocabulary
        self._plain = self._informed = Decoder(symbols, Prior())
        self._language = Language(vocabulary) if symbols.english and correction != "off" else None
        if self._language:
            prior = replace(_PRIORS[correction], log_chance=self._language.log_chance)
            self._informed = Decoder(symbols, prior)

    def judge(self, holds: Sequence[Hold]) -> Iterator[Verdict]:
        """Each sign that stands for a word is one, and so is each run of letters beside them."""
        spelled, start = self._plain.decode(holds)[0], 0
        for symbol, sign in zip(spelled.text, spelled.letters, strict=True):
            if symbol in self._symbols.words:
                before = holds[start : sign.first_hold]
                yield from self._spelled(self._plain.decode(before)[0], before)
                yield self._verdict([Spelling(symbol, 0, (sign,))], symbol, holds)
                start = sign.last_hold + 1
        after = holds[start:]
        yield from self._spelled(self._plain.decode(after)[0] if start else spelled, after)

    def _spelled(self, spelled: Spelling, holds: Sequence[Hold]) -> Iterator[Verdict]:
        if spelled.text:
            yield self._verdict(self._ranked(spelled, holds), spelled.text, holds)

    def _verdict(self, ranked: list[Spelling], spelled: str, holds: Sequence[Hold]) -> Verdict:
        best = ranked[0]
        text, *others = (self._written.get(s.text) or self._symbols.written(s.text) for s in ranked)
        first, last = holds[best.letters[0].first_hold], holds[best.letters[-1].last_hold]
        certainty = sum(letter.certainty for letter in best.letters) / len(best.letters)
        # A sign for a word may well begin as a resting hand does.
        composure = 1.0 if best.text in self._symbols.words else best.composure(holds)
        confidence = min(1.0, certainty) * composure
        return Verdict(
            text=text,
            spelled=self._symbols.written(spelled),
            alternatives=others[:_ALTERNATIVES],
            start=round(max(0.0, first.start), 3),
            end=round(max(0.0, last.end), 3),
            confidence=round(confidence, 3),
            unsure=not self._is_sure(best, confidence, last.end - first.start),
        )

    def _ranked(self, spelled: Spelling, holds: Sequence[Hold]) -> list[Spelling]:
        if not (self._language and spelled.text.isascii() and spelled.text.isalpha()):
            return [s for s in self._plain.decode(holds) if s.text]
        language = self._language
        clear = self._gentle and all(letter.certainty >= _CLEAR for letter in spelled.letters)
        loyalty = _MARGIN_A_CLEAR_LETTER * max(0, len(spelled.text) - 3) * clear

        def merit(spelling: Spelling) -> float:
            if spelling.text == spelled.text:
                return spelling.score
            listed = language.lists(spelling.text)
            margin = _MARGIN_LISTED if listed else _MARGIN_UNLISTED
            respelled = _undoubled(spelling.text) != _undoubled(spelled.text)
            return spelling.score - margin - loyalty * respelled

        found = [self._informed.ended(spelled), *self._informed.decode(holds)]
        return sorted({s.text: s for s in found if s.text}.values(), key=merit, reverse=True)

    def _is_sure(self, spelling: Spelling, confidence: float, span_s: float) -> bool:
        if len(set(spelling.text)) > 1:
            return confidence >= _SURE
        moving = spelling.text[0] in self._symbols.strokes
        least_s = _ALONE_S / 2 if moving else max(_ALONE_S, _STEADY_SHARE * span_s)
        return confidence >= _SURE_ALONE and sum(x.seconds for x in spelling.letters) >= least_s


def _undoubled(text: str) -> list[str]:
    return [letter for letter, _ in itertools.groupby(text)]
