import logging
import math
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from msgspec.structs import asdict, replace

from signwire.errors import SignwireError
from signwire.messages import (
    REPLICA_SILENCE_S,
    Configure,
    End,
    Erased,
    Message,
    Prediction,
    Roster,
    Speech,
)
from signwire.ownership import owner
from signwire.service import Service, Vitals, Wiring
from signwire.settings import Settings
from signwire.store import Preferences, Store, StoreError, open_store
from signwire.store.outbox import Outbox
from signwire_assembler.choices import Choices
from signwire_assembler.readers import Readers
from signwire_assembler.seams import SILENCE_S
from signwire_assembler.session import Session
from signwire_assembler.stream import WordStream

_EXPIRE_EVERY_S = 60.0
# An open session's state is repeated, for a landmarks service or gateway that has just restarted.
_REMIND_S = 1.0
_MAX_UNLEASED = 10_000
_CHOICES = Preferences.__struct_fields__

_log = logging.getLogger(__name__)


@dataclass
class _Served:
    session: Session
    vouched: bool  # Whether its preferences came from the store.
    reminded: float


class Assembler(Service):
    wiring = Wiring(works_as="assembler")
    idle_s = 0.1
    crowded_rest_s = 0.003

    def __init__(self, readers: Readers, store: Store) -> None:
        super().__init__()
        self._readers, self._store, self.outbox = readers, store, Outbox(self.drops)
        self._choices = Choices(store, self.outbox)
        self._served: dict[str, _Served] = {}
        self._roster: Roster | None = None
        self._leased_until = math.inf
        self._unleased: deque[Message] = deque(maxlen=_MAX_UNLEASED)
        self._next_sweep = self._next_expiry = self._next_search = 0.0

    def handle(self, message: Message, now: float) -> Iterator[Message]:
        if isinstance(message, Roster):
            yield from self._renew(message, now)
        elif now > self._leased_until:
            self._unleased.append(message)
        else:
            yield from self._serve(message, now)

    def tick(self, now: float) -> Iterator[Message]:
        if not self._next_sweep <= now <= self._leased_until:
            return
        self._next_sweep = now + self.idle_s / 2
        for name, served in list(self._served.items()):
            yield from served.session.advance(now)
            if now - served.session.heard > SILENCE_S:
                yield from self._served.pop(name).session.expire()
            elif served.session.live and now - served.reminded >= _REMIND_S:
                served.reminded = now
                yield from self._vouch(served)
                yield served.session.state()
        if now >= self._next_expiry:
            self._next_expiry = now + _EXPIRE_EVERY_S
            self.outbox.put(self._store.expire, "expire")
        if self._roster and now >= self._next_search:
            yield from self._finish_orphans(now)

    def hand_over(self) -> Iterator[Message]:
        for served in self._served.values():
            yield from served.session.hand_over()

    def vitals(self) -> Vitals:
        queues = {"outbox": self.outbox.depth}
        store_up = self._store.answers() and not self.outbox.failing
        return Vitals(queues=queues, sessions=len(self._served), store_up=store_up)

    def close(self) -> None:
        self.outbox.close()
        self._store.close()

    def _serve(self, message: Message, now: float) -> Iterator[Message]:
        name = message.session
        match message:
            case Prediction() | End():
                if name not in self._served:
                    self._served[name] = self._open(name, now)
                yield from self._served[name].session.hear(message, now)
            case Speech():
                self.outbox.put(partial(self._store.note, message))
            case Configure():
                yield from self._configure(message)
            case Erased():
                self.outbox.forget_words(name)

    def _open(self, name: str, now: float) -> _Served:
        preferences, vouched = self._choices.read(name)
        self._choices.use(name)
        session = Session(name, *self._usable(preferences), self._store, self.outbox, self.drops)
        return _Served(session, vouched, now)

    def _usable(self, preferences: Preferences) -> tuple[Preferences, WordStream]:
        try:
            return preferences, self._readers.open(preferences)
        except SignwireError:  # Its text may quote a label or a term.
            _log.warning("A session's alphabet cannot be loaded. Using the default one")
            preferences = replace(preferences, alphabet=None)
            return preferences, self._readers.open(preferences)

    def _vouch(self, served: _Served) -> Iterator[Message]:
        if not served.vouched:
            preferences, served.vouched = self._choices.read(served.session.name)
            if served.vouched and preferences != served.session.preferences:
                yield from served.session.choose(*self._usable(preferences))

    def _configure(self, asked: Configure) -> Iterator[Message]:
        name, served = asked.session, self._served.get(asked.session)
        before = served.session.preferences if served else self._choices.read(name)[0]
        changes = _changes(asked)
        after = replace(before, **changes)
        # A pack that is chosen again may have been trained again.
        rereads = asked.alphabet is not None or after.vocabulary != before.vocabulary
        try:
            words = self._readers.open(after) if rereads else None
        except SignwireError:
            self.drops["bad settings"] += 1
            after, words = before, None
        else:
            self._choices.change(name, after, changes)
        if served:
            yield from served.session.choose(after, words)
        yield after.state(name, live=served is not None and served.session.live)

    def _renew(self, roster: Roster, now: float) -> Iterator[Message]:
        """Each roster is a lease. Once one has lapsed, others may have served any session."""
        dropped = roster.session not in roster.replicas
        if lapsed := dropped or now > self._leased_until:
            for served in self._served.values():
                served.vouched = False
                served.session.distrust()
        self._leased_until = -math.inf if dropped else now + REPLICA_SILENCE_S
        if lapsed or roster != self._roster:
            self._roster, self._next_search = roster, now + SILENCE_S
            for name, served in list(self._served.items()):
                if self._owns(name):
                    yield from self._vouch(served)
                elif lapsed:
                    del self._served[name]
                else:
                    yield from self._served.pop(name).session.hand_over()
        # If it was dropped, the broker has dealt these again.
        waited, self._unleased = self._unleased, deque(maxlen=_MAX_UNLEASED)
        for message in () if dropped else waited:
            if self._owns(message.session):
                yield from self._serve(message, now)

    def _owns(self, name: str) -> bool:
        roster = self._roster
        return not (roster and roster.replicas) or owner(roster.replicas, name) == roster.session

    def _finish_orphans(self, now: float) -> Iterator[Message]:
        """A draft whose stream ended while it had no assembler is a word still to finish."""
        self._next_search = now + _EXPIRE_EVERY_S
        with suppress(StoreError):
            for name in filter(self._owns, self._store.drafting()):
                if name not in self._served:
                    yield from self._open(name, now).session.expire()


def _changes(asked: Configure) -> Mapping[str, object]:
    changes = {k: v for k, v in asdict(asked).items() if k in _CHOICES and v is not None}
    return changes | ({"alphabet": None} if asked.alphabet == "" else {})


def build(settings: Settings) -> Assembler:
    return Assembler(Readers(settings), open_store(settings))
