"""Carries a word across a break in its predictions, such as the restart of a service."""

import math
from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from signwire.messages import LATE_S, Draft, Header, Prediction, Word
from signwire_assembler.evidence import typical_hold_s
from signwire_assembler.speller import Spelled
from signwire_assembler.stream import WordStream

SILENCE_S = 8.0
"""A stream that sends nothing for this long is over. It outlasts the restart of a service."""
# Lost frames that span this long can hide a letter. A slow signer's letters are longer, but the
# second span can hide anyone's drop between two words.
_BREAK_S, _SLOW_BREAK_S = 0.35, 0.6
# A word that shows this soon after a break may have begun during it.
_ONSET_S = 0.3
# A tracker that has begun anew has no past for the hand, which then seems to be arriving.
_SETTLING_S = 0.5


class Checkpoint(Struct):
    """The stored form of a draft. With no word in progress, it still says how far reading got."""

    header: Header
    progress: tuple[int, Spelled] | None
    doubted: bool


class Seams:
    """A `WordStream` that survives lost frames, a new stream and a new assembler.

    A word that crosses a break is unsure, unless the hand still holds the letter that it did.
    """

    def __init__(self, words: WordStream) -> None:
        self._words = words
        self._header: Header | None = None  # Of the last prediction read.
        self._settled_at: float | None = None  # While a break is being crossed.
        self._doubted = self._late = self._drafting = False
        self._broke_at = -math.inf  # As a Unix time.

    def read(self, prediction: Prediction) -> Iterator[Draft | Word]:
        if self._has_read(prediction.header()):
            return
        self._late = prediction.late
        if self._header:
            yield from self._look_for_break(self._header, prediction)
        self._header = prediction.header()
        if self._settled_at is not None:
            if prediction.time < self._settled_at:
                return
            self._cross(prediction)
        yield from self._judged(self._words.read(prediction))

    def skip(self, prediction: Prediction) -> None:
        """It is not to be read, by this assembler or by the next."""
        if not self._has_read(prediction.header()):
            self._header = prediction.header()

    def finish(self, at: Header | None = None, late: bool = False) -> Iterator[Draft | Word]:
        """`at` is the stream's last frame, if that is known."""
        if self._header:
            cut_short = at is not None and _between(self._header, at) > _BREAK_S
            self._doubted |= cut_short or self._settled_at is not None
            yield from self._judged(self._words.finish(self._header), late)
        self._settled_at, self._doubted = None, False

    def discard(self) -> Iterator[Draft | Word]:
        if self._header:
            yield from self._judged(self._words.discard(self._header))

    def read_with(self, words: WordStream) -> None:
        """The word in progress goes on, if the signs are the same."""
        if progress := self._words.spelled():
            words.resume(*progress)
        self._words = words

    def checkpoint(self) -> Checkpoint | None:
        doubted = self._doubted or self._settled_at is not None
        return Checkpoint(self._header, self._words.spelled(), doubted) if self._header else None

    def resume(self, checkpoint: Checkpoint) -> None:
        """It is ignored if this has read further."""
        if not self._has_read(checkpoint.header):
            list(self.discard())
            self._header, self._doubted = checkpoint.header, checkpoint.doubted
            if checkpoint.progress:
                self._words.resume(*checkpoint.progress)
                self._drafting = True

    def _has_read(self, frame: Header) -> bool:
        last = self._header
        return last is not None and (frame["stream"], frame["seq"]) <= (last["stream"], last["seq"])

    def _look_for_break(self, last: Header, prediction: Prediction) -> Iterator[Draft | Word]:
        anew = prediction.previous is None or prediction.stream != last["stream"]
        gap_s = _between(last, prediction.header())
        if not (anew or (prediction.seq > last["seq"] + 1 and gap_s > _BREAK_S)):
            return
        if prediction.stream == last["stream"]:
            self._broke_at = prediction.stream + prediction.time
        if not (progress := self._words.spelled()):
            if anew:
                yield from self.discard()
            return
        hand, spelled = progress
        followed = not anew and any(reading.id == hand for reading in prediction.hands)
        # If the tracker saw every frame and has let the hand go, then the hand went.
        went = not (anew or followed) and prediction.previous != last["seq"]
        if went or gap_s > SILENCE_S:
            yield from self.finish(prediction.header(), late=gap_s > LATE_S)
            yield from self.discard()
        elif not followed or gap_s > min(_SLOW_BREAK_S, typical_hold_s(spelled.holds.all)):
            self._settled_at = prediction.time + (0 if followed else _SETTLING_S)
            spelled.holds.shift(last["stream"] - prediction.stream)

    def _cross(self, prediction: Prediction) -> None:
        """The word goes to the hand that is nearest to where it was being spelled."""
        if progress := self._words.spelled():
            hand, spelled = progress
            last = spelled.holds.all[-1]
            in_view = [reading for reading in prediction.hands if reading.in_view]
            nearest = min(in_view, key=lambda each: abs(each.height - last.height), default=None)
            chances = nearest.probabilities if nearest else {}
            label = max(chances, key=chances.__getitem__, default="")
            self._doubted |= spelled.holds.symbols.get(label) != last.top
            self._words.resume(nearest.id if nearest else hand, replace(spelled, moment=None))
        self._settled_at = None

    def _judged(
        self, messages: Iterable[Draft | Word], late: bool = False
    ) -> Iterator[Draft | Word]:
        for message in messages:
            if isinstance(message, Word):
                unsure = message.unsure or self._doubted
                message = replace(message, unsure=unsure, late=late or self._late)
            elif not message.text:
                self._doubted = False
            elif not self._drafting and message.stream + message.time - self._broke_at < _ONSET_S:
                self._doubted = True
            self._drafting = isinstance(message, Draft) and bool(message.text)
            yield message


def _between(earlier: Header, later: Header) -> float:
    return later["stream"] - earlier["stream"] + later["time"] - earlier["time"]
