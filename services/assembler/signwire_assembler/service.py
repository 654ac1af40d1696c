import logging
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from msgspec.structs import asdict, replace

from signwire.errors import SignwireError
from signwire.messages import Configure, End, Header, Message, Prediction, Speech, State, Word
from signwire.service import Service, Wiring
from signwire.settings import Settings
from signwire.store import Preferences, Store, StoreError, open_store
from signwire_assembler.ordering import PATIENCE_S, Ordering
from signwire_assembler.outbox import Outbox
from signwire_assembler.readers import Readers
from signwire_assembler.stream import WordStream

# A stream that sends nothing for this long is over. It outlasts the restart of a service.
SILENCE_S = 3.0
_EXPIRE_EVERY_S = 60.0
# An open session's state is repeated, for a landmarks service or gateway that has just restarted.
_REMIND_S = 1.0
_CHOICES = Preferences.__struct_fields__

_log = logging.getLogger(__name__)


@dataclass
class _Session:
    header: Header  # Of the last prediction read.
    ordering: Ordering
    words: WordStream
    preferences: Preferences
    heard: float
    reminded: float
    end: End | None = None
    closed: bool = False


class Assembler(Service):
    wiring = Wiring(works_as="assembler")

    def __init__(self, readers: Readers, store: Store) -> None:
        super().__init__()
        self._readers, self._store, self._outbox = readers, store, Outbox(self.drops)
        self._sessions: dict[str, _Session] = {}
        self._next_sweep = self._next_expiry = 0.0

    def handle(self, message: Message, now: float) -> Iterator[Message]:
        if isinstance(message, Configure):
            yield from self._configure(message)
        elif isinstance(message, Speech):
            self._outbox.put(partial(self._store.note, message))
        elif isinstance(message, Prediction | End):
            session = self._sessions.get(message.session)
            if session and message.stream < session.header["stream"]:
                self.drops["old stream"] += 1
                return
            if session is None or message.stream > session.header["stream"]:
                if session:
                    yield from self._close(session, None)
                session = self._sessions[message.session] = self._open(message.header(), now)
                yield self._state(message.session, session.preferences)
            session.heard = now
            if isinstance(message, End):
                session.end = message
            else:
                session.ordering.add(message, now)
            yield from self._advance(session, now)

    def tick(self, now: float) -> Iterator[Message]:
        if now >= self._next_expiry:
            self._next_expiry = now + _EXPIRE_EVERY_S
            self._outbox.put(self._store.expire)
        self._outbox.flush(now)
        if now < self._next_sweep:
            return
        self._next_sweep = now + self.idle_s / 2
        for name, session in list(self._sessions.items()):
            yield from self._advance(session, now)
            if now - session.heard > SILENCE_S:
                yield from self._close(session, None)
                del self._sessions[name]
            elif not session.closed and now - session.reminded >= _REMIND_S:
                session.reminded = now
                yield self._state(name, session.preferences)

    def close(self) -> None:
        self._outbox.flush(math.inf)
        self._store.close()

    def _open(self, header: Header, now: float) -> _Session:
        preferences = self._preferences(header["session"])
        try:
            words = self._readers.open(preferences)
        except SignwireError as error:
            _log.warning("%s. Using the default alphabet", error)
            preferences = replace(preferences, alphabet=None)
            words = self._readers.open(preferences)
        return _Session(header, Ordering(self.drops), words, preferences, now, now)

    def _preferences(self, name: str) -> Preferences:
        if session := self._sessions.get(name):
            return session.preferences
        self._outbox.flush(math.inf)
        try:
            return self._store.preferences(name)
        except StoreError as error:
            _log.warning("%s. Using the default settings", error)
            return Preferences()

    def _advance(self, session: _Session, now: float) -> Iterator[Message]:
        if session.closed:
            return
        end = session.end
        overdue = end is not None and now - session.heard >= PATIENCE_S
        for prediction in session.ordering.release(math.inf if overdue else now):
            session.header = prediction.header()
            if prediction.alphabet != session.preferences.alphabet:
                self.drops["other alphabet"] += 1
            elif not session.preferences.paused:
                yield from self._kept(session, session.words.read(prediction))
        if end and (overdue or session.ordering.last == end.seq):
            yield from self._close(session, end)

    def _close(self, session: _Session, end: End | None) -> Iterator[Message]:
        if not session.closed:
            session.closed = True
            yield from self._kept(session, session.words.finish(session.header))
            silence = End(**session.header, stage="assembler", reason="silence")
            yield replace(end or silence, stage="assembler")

    def _kept(self, session: _Session, messages: Iterable[Message]) -> Iterator[Message]:
        """Each word is published at once, and stored after."""
        for message in messages:
            if isinstance(message, Word):
                message = replace(message, held=session.preferences.confirm)
                self._outbox.put(partial(self._store.add, message))
            yield message

    def _configure(self, asked: Configure) -> Iterator[Message]:
        changes = {k: v for k, v in asdict(asked).items() if k in _CHOICES and v is not None}
        before = self._preferences(asked.session)
        after = replace(before, **changes)
        after = replace(after, alphabet=after.alphabet or None)
        # A pack that is chosen again may have been trained again.
        rereads = asked.alphabet is not None or after.vocabulary != before.vocabulary
        try:
            words = self._readers.open(after) if rereads else None
        except SignwireError:
            self.drops["bad settings"] += 1
            after, words = before, None
        if after != before:
            self._outbox.put(partial(self._store.set_preferences, asked.session, after))
            self._outbox.flush(math.inf)  # So that whoever hears the answer can read it back.
        if session := self._sessions.get(asked.session):
            if after.paused:
                yield from session.words.discard(session.header)
            elif words:
                yield from self._kept(session, session.words.finish(session.header))
            session.preferences, session.words = after, words or session.words
        yield self._state(asked.session, after)

    def _state(self, name: str, preferences: Preferences) -> State:
        session = self._sessions.get(name)
        return preferences.state(name, live=session is not None and not session.closed)


def build(settings: Settings) -> Assembler:
    return Assembler(Readers(settings), open_store(settings))
