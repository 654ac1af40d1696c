"""One stream's predictions, in order, to its drafts and words."""

from collections.abc import Iterator
from dataclasses import asdict

from signwire.messages import Draft, Header, Prediction, Word
from signwire.packs.pack import Pack
from signwire_assembler.correction import Corrector
from signwire_assembler.speller import Speller


class WordStream:
    """Every hand is read by itself, and the word belongs to the one that has spelled the most.

    So a hand that rests in view, or rises in mid-word, neither blocks the word nor joins it.
    """

    def __init__(self, pack: Pack, corrector: Corrector) -> None:
        self._pack, self._corrector = pack, corrector
        self._spellers: dict[int, Speller] = {}
        self._draft = ""

    def read(self, prediction: Prediction) -> Iterator[Draft | Word]:
        for reading in prediction.hands:
            if reading.id not in self._spellers:
                self._spellers[reading.id] = Speller(self._pack)
            self._spellers[reading.id].read(reading)
        followed = {reading.id for reading in prediction.hands}
        leader = self._leader()
        for identity, speller in list(self._spellers.items()):
            if speller.over or identity not in followed:
                if speller is leader:
                    yield from self.finish(prediction.header())
                speller.restart()
            if identity not in followed:
                del self._spellers[identity]
        yield from self._show_draft(prediction.header())

    def finish(self, header: Header) -> Iterator[Draft | Word]:
        leader = self._leader()
        if leader and (verdict := self._corrector.judge(leader.holds.all)):
            # Made from the stream and the time alone, so that a restart cannot repeat or change it.
            identity = f"{header['session']}-{header['stream']:.3f}-{verdict.start:.3f}"
            yield Word(**header, id=identity, **asdict(verdict))
        for speller in self._spellers.values():
            speller.restart(as_bystander=speller is not leader)
        yield from self._show_draft(header)

    def discard(self, header: Header) -> Iterator[Draft]:
        self._spellers.clear()
        yield from self._show_draft(header)

    def _leader(self) -> Speller | None:
        spelling = [speller for speller in self._spellers.values() if speller.weight]
        return max(spelling, key=lambda speller: speller.weight, default=None)

    def _show_draft(self, header: Header) -> Iterator[Draft]:
        leader = self._leader()
        if (text := leader.draft.text if leader else "") != self._draft:
            self._draft = text
            yield Draft(**header, text=text)
