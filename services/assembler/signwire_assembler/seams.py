"""Carries a word across a break in its predictions, such as the restart of a service."""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from signwire.messages import Draft, Header, Prediction, Word
from signwire_assembler.speller import Spelled
from signwire_assembler.stream import WordStream

SILENCE_S = 8.0
"""A stream that sends nothing for this long is over. It outlasts the restart of a service."""
# After frames are lost for this long, the tracker may know the hand by another id.
_BREAK_S = 0.5
# A tracker that has begun anew has no past for the hand, which then seems to be arriving.
_SETTLING_S = 0.5
# Letters may be missing after a break this long, unless the hand still holds the one that it did.
_DOUBT_S = 2.0


class Checkpoint(Struct):
    """The stored form of a draft. docs/formats.md describes it."""

    header: Header
    hand: int
    spelled: Spelled
    doubted: bool


class Seams:
    """A `WordStream` that survives lost frames, a new stream and a new assembler."""

    def __init__(self, words: WordStream) -> None:
        self._words = words
        self.header: Header | None = None  # Of the last prediction read.
        self._settled_at: float | None = None  # While a break is being crossed.
        self._long_break = self._doubted = False

    def read(self, prediction: Prediction) -> Iterator[Draft | Word]:
        if last := self.header:
            if (prediction.stream, prediction.seq) <= (last["stream"], last["seq"]):
                return
            yield from self._look_for_break(last, prediction)
        self.header = prediction.header()
        if self._settled_at is not None:
            if prediction.time < self._settled_at:
                return
            self._cross(prediction)
        yield from self._judged(self._words.read(prediction))

    def finish(self, at: Header | None = None, late: bool = False) -> Iterator[Draft | Word]:
        """`at` is the stream's last frame, if that is known."""
        if self.header:
            self._doubted |= self._long_break or bool(at and _between(self.header, at) > _DOUBT_S)
            yield from self._judged(self._words.finish(self.header), late)
        self._settled_at, self._long_break, self._doubted = None, False, False

    def discard(self) -> Iterator[Draft | Word]:
        if self.header:
            yield from self._judged(self._words.discard(self.header))

    def checkpoint(self) -> bytes | None:
        if self.header and (progress := self._words.spelled()):
            doubted = self._doubted or self._long_break
            return msgspec.msgpack.encode(Checkpoint(self.header, *progress, doubted))
        return None

    def resume(self, stored: bytes) -> None:
        """Raises `msgspec.DecodeError` for what is no checkpoint."""
        checkpoint = msgspec.msgpack.decode(stored, type=Checkpoint)
        self.header, self._doubted = checkpoint.header, checkpoint.doubted
        self._words.resume(checkpoint.hand, checkpoint.spelled)

    def _look_for_break(self, last: Header, prediction: Prediction) -> Iterator[Draft | Word]:
        anew = prediction.previous is None or prediction.stream != last["stream"]
        if not (anew or prediction.seq > last["seq"] + 1):
            return
        gap_s = _between(last, prediction.header())
        if gap_s > SILENCE_S:
            yield from self.finish(late=True)
        if (anew or gap_s > _BREAK_S) and (progress := self._words.spelled()):
            hand, spelled = progress
            followed = not anew and any(reading.id == hand for reading in prediction.hands)
            self._settled_at = prediction.time + (0 if followed else _SETTLING_S)
            self._long_break |= gap_s > _DOUBT_S
            spelled.holds.shift(last["stream"] - prediction.stream)
        elif anew:
            yield from self.discard()

    def _cross(self, prediction: Prediction) -> None:
        """The word goes to the hand that is nearest to where it was being spelled."""
        if progress := self._words.spelled():
            hand, spelled = progress
            height = spelled.holds.all[-1].height
            in_view = [reading for reading in prediction.hands if reading.in_view]
            nearest = min(in_view, key=lambda reading: abs(reading.height - height), default=None)
            chances = nearest.probabilities if nearest else {}
            holding = spelled.holds.symbols.get(max(chances, key=chances.__getitem__, default=""))
            self._doubted |= self._long_break and holding != spelled.holds.all[-1].top
            self._words.resume(nearest.id if nearest else hand, replace(spelled, moment=None))
        self._settled_at, self._long_break = None, False

    def _judged(
        self, messages: Iterable[Draft | Word], late: bool = False
    ) -> Iterator[Draft | Word]:
        for message in messages:
            if isinstance(message, Word):
                message = replace(message, unsure=message.unsure or self._doubted, late=late)
            elif not message.text:
                self._doubted = False
            yield message


def _between(earlier: Header, later: Header) -> float:
    return later["stream"] - earlier["stream"] + later["time"] - earlier["time"]
