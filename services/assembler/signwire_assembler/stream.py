"""One stream's predictions, in order, to its drafts and words."""

import math
from collections.abc import Iterator
from dataclasses import asdict

from signwire.messages import Draft, Header, Prediction, Word
from signwire.packs.pack import Pack
from signwire_assembler.correction import Corrector
from signwire_assembler.speller import LOWER_PALMS, Spelled, Speller
from signwire_assembler.symbols import Symbols

# People spell with the higher hand. One that is well below another counts for less, and for less
# still if it has made no letter since that one began.
_LOWER_HAND, _IDLE_LOWER_HAND = 0.55, 0.4
_DRAFT_CHARACTERS = 256  # The most that the bus takes. Signs for words can add up to more.


class WordStream:
    """Every hand is read by itself, and the word belongs to the one that has lately spelled most.

    So a hand that rests in view, or rises in mid-word, neither blocks the word nor joins it.
    """

    def __init__(self, pack: Pack, corrector: Corrector) -> None:
        self._pack, self._corrector = pack, corrector
        self._symbols = Symbols(pack)
        self._spellers: dict[int, Speller] = {}
        self._draft = ""
        self._palm = 0.0

    def read(self, prediction: Prediction) -> Iterator[Draft | Word]:
        for reading in prediction.hands:
            if reading.id not in self._spellers:
                self._spellers[reading.id] = Speller(self._pack)
            self._spellers[reading.id].read(reading)
            self._palm = reading.palm
        followed = {reading.id for reading in prediction.hands}
        for identity, speller in list(self._spellers.items()):
            if speller.over or identity not in followed:
                if speller is self._leader():
                    yield from self.finish(prediction.header())
                speller.restart()
            if identity not in followed:
                del self._spellers[identity]
        yield from self._show_draft(prediction.header())

    def finish(self, header: Header) -> Iterator[Draft | Word]:
        if leader := self._leader():
            # Made from when the hand began, so that it is the same whoever finishes the word.
            began = f"{header['session']}-{header['stream'] + leader.holds.all[0].start:.3f}"
            verdicts = list(self._corrector.judge(leader.holds.all))
            until = leader.holds.all[leader.draft.letters[-1].last_hold].end
            leader.restart()
            for other in self._spellers.values():
                if other is not leader:
                    other.stand_by(until)
            for index, verdict in enumerate(verdicts):
                yield Word(**header, id=f"{began}-{index}", **asdict(verdict))
        yield from self._show_draft(header)

    def discard(self, header: Header) -> Iterator[Draft]:
        self._spellers.clear()
        yield from self._show_draft(header)

    def spelled(self) -> tuple[int, Spelled] | None:
        """The word in progress, and the id of its hand."""
        leader = self._leader()
        return next(((i, s.spelled()) for i, s in self._spellers.items() if s is leader), None)

    def resume(self, hand: int, spelled: Spelled) -> None:
        """Goes on with that word alone, as the work of the hand with that id."""
        self._spellers = {hand: Speller(self._pack)}
        self._spellers[hand].resume(spelled)

    def _leader(self) -> Speller | None:
        spelling = [speller for speller in self._spellers.values() if speller.draft.text]
        if len(spelling) < 2:
            return next(iter(spelling), None)
        upper = min(spelling, key=lambda speller: speller.height or math.inf)
        level = (upper.height or math.inf) + LOWER_PALMS * self._palm

        def claim(speller: Speller) -> float:
            if (speller.height or math.inf) <= level:
                return speller.weight
            idle = speller.letter_holds[-1].start < upper.letter_holds[0].start
            return speller.weight * (_IDLE_LOWER_HAND if idle else _LOWER_HAND)

        return max(spelling, key=claim)

    def _show_draft(self, header: Header) -> Iterator[Draft]:
        leader = self._leader()
        if (text := leader.draft.text if leader else "") != self._draft:
            self._draft = text
            yield Draft(**header, text=self._symbols.written(text)[-_DRAFT_CHARACTERS:])
