"""One session's stream, from its first prediction to its end, and what is stored of it."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

import msgspec
from msgspec.structs import replace

from signwire.messages import Draft, End, Header, Message, Prediction, State, Word
from signwire.store import Preferences, Store, StoreError
from signwire.store.outbox import Outbox
from signwire_assembler.ordering import Ordering
from signwire_assembler.seams import Checkpoint, Seams
from signwire_assembler.stream import WordStream

# A draft is stored this often. If its assembler dies, the broker deals what came since again.
_CHECKPOINT_S = 0.5
# An end overtakes the hands that wait for a classifier, which may be loading a pack.
_END_PATIENCE_S = 1.5


class Session:
    def __init__(
        self,
        name: str,
        preferences: Preferences,
        words: WordStream,
        store: Store,
        outbox: Outbox,
        drops: Counter[str],
    ) -> None:
        self.name, self.preferences = name, preferences
        self.stream, self.heard, self.live = -math.inf, 0.0, False
        self._store, self._outbox, self._drops = store, outbox, drops
        self._key = Checkpoint, name
        self._seams, self._ordering = Seams(words), Ordering(drops)
        self._latest: Header | None = None
        self._end: End | None = None
        self._resumed = self._has_stored = False
        self._next_checkpoint = math.inf

    def state(self) -> State:
        return self.preferences.state(self.name, self.live)

    def hear(self, message: Prediction | End, now: float) -> Iterator[Message]:
        if message.stream < self.stream:
            self._drops["old stream"] += 1
            return
        if message.stream > self.stream:
            yield from self._begin(message.stream)
        self.heard = now
        if isinstance(message, End):
            self._end = message
        elif self.live:
            self._ordering.add(message, now)
        else:
            self._drops["old stream"] += 1
        yield from self.advance(now)

    def advance(self, now: float) -> Iterator[Message]:
        if not self.live:
            return
        end = self._end
        overdue = end is not None and now - self.heard >= _END_PATIENCE_S
        yield from self._read(self._ordering.release(math.inf if overdue else now))
        if end and (overdue or self._ordering.last == end.seq):
            yield from self._close()
        elif self.heard >= self._next_checkpoint:
            self._store_draft()

    def _close(self, late: bool = False) -> Iterator[Message]:
        self._resume()
        yield from self._kept(self._seams.finish(self._end.header() if self._end else None, late))
        self._store_draft()
        yield from self._announce_end()

    def choose(self, preferences: Preferences, words: WordStream | None) -> Iterator[Message]:
        """`words` is to read from now on, if the alphabet or the vocabulary is another."""
        self._resume()
        before, self.preferences = self.preferences, preferences
        if preferences.paused:
            yield from self._kept(self._seams.discard())
        elif preferences.alphabet != before.alphabet:
            yield from self._kept(self._seams.finish())
        if words:
            self._seams.read_with(words)
        self._store_draft()

    def distrust(self) -> None:
        """Another assembler may have served it meanwhile, so the store is asked again."""
        self._resumed = False

    def hand_over(self) -> Iterator[Message]:
        """An end that has overtaken the last predictions must follow them to the next owner."""
        if self.live:
            yield from self._read(self._ordering.release(math.inf))
            self._store_draft()
            if self._end:
                yield self._end

    def expire(self) -> Iterator[Message]:
        """After a long silence: its word is finished, late, and nothing of it is kept."""
        yield from self._close(late=True)
        self._outbox.put(partial(self._store.set_draft, self.name, None), self._key)

    def _store_draft(self) -> None:
        self._next_checkpoint = math.inf
        if self._resumed and (checkpoint := self._seams.checkpoint()):
            draft = msgspec.msgpack.encode(checkpoint)
            self._outbox.put(partial(self._store.set_draft, self.name, draft), self._key)
            if checkpoint.progress:
                self._next_checkpoint = self.heard + _CHECKPOINT_S
            self._has_stored = True

    def _begin(self, stream: float) -> Iterator[Message]:
        """A stream that never said that it was over leaves its word to the next."""
        if self.live:
            yield from self._read(self._ordering.release(math.inf))
            yield from self._close() if self._end else self._announce_end()
        self.stream, self.live, self._end = stream, True, None
        self._ordering, self._latest = Ordering(self._drops), None
        yield self.state()

    def _announce_end(self) -> Iterator[End]:
        if self.live:
            self.live = False
            if self._end:
                yield replace(self._end, stage="assembler")
            elif self._latest:
                yield End(**self._latest, stage="assembler", reason="silence")

    def _read(self, predictions: Iterable[Prediction]) -> Iterator[Message]:
        for prediction in predictions:
            self._latest = prediction.header()
            self._resume()
            if prediction.alphabet != self.preferences.alphabet:
                self._drops["other alphabet"] += 1
            elif self.preferences.paused:
                self._seams.skip(prediction)
            else:
                yield from self._kept(self._seams.read(prediction))

    def _resume(self) -> None:
        """Takes up the stored draft only when needed, so its last owner has time to save it."""
        if self._resumed:
            return
        self._resumed = True
        if self._outbox.is_clear(self._key):  # Or else what is stored is out of date.
            with suppress(StoreError, msgspec.DecodeError):
                if draft := self._store.draft(self.name):
                    self._seams.resume(msgspec.msgpack.decode(draft, type=Checkpoint))
                if self.preferences.paused or (self._has_stored and not draft):
                    list(self._seams.discard())

    def _kept(self, messages: Iterable[Draft | Word]) -> Iterator[Message]:
        """Each word is published at once, and stored after. Only then does its draft go."""
        for message in messages:
            if isinstance(message, Word):
                message = replace(message, held=self.preferences.confirm)
                yield message
                self._outbox.add_word(self._store, message)
                self._store_draft()
            else:
                yield message
                self._next_checkpoint = min(self._next_checkpoint, self.heard + _CHECKPOINT_S)
