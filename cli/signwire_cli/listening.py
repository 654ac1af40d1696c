"""Follows the bus as an outside subscriber, which gets each word once."""

import logging
import math
import time
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import closing, suppress

from signwire.messages import Message, Word, prefix
from signwire.runner import Visitor
from signwire.service import Wiring
from signwire.settings import Settings
from signwire.store import Store, StoreError, open_store

_PATIENCE_S = 3.0
# A word is stored a moment after it is published, so the store is read this long after a break.
_STORING_S = 0.5
# A break can be too short to notice, so the store is also read this often.
_CHECK_EVERY_S = 10.0
_REMEMBERED_WORDS = 100_000

_log = logging.getLogger(__name__)


class _Words:
    """Remembers the words that have been given, and where each transcript was last read."""

    def __init__(self, store: Store | None, session: str | None) -> None:
        self._store, self._session = store, session
        self._order: deque[str] = deque()
        self._seen: set[str] = set()
        self._after = {name: store.last_id(name) for name in self._names(store)} if store else {}

    def is_new(self, word: Word) -> bool:
        if new := word.id not in self._seen:
            self._seen.add(word.id)
            self._order.append(word.id)
            if len(self._order) > _REMEMBERED_WORDS:
                self._seen.remove(self._order.popleft())
        return new

    def missed(self) -> Iterator[Word]:
        if store := self._store:
            self._after = {name: self._after.get(name, "") for name in self._names(store)}
            for name, after in list(self._after.items()):
                for entry in store.entries(name, after):
                    self._after[name] = entry.word.id
                    if not entry.word.deleted and self.is_new(entry.word):
                        yield entry.word

    def _names(self, store: Store) -> list[str]:
        return [self._session] if self._session else store.sessions()


def follow(
    settings: Settings, kinds: Collection[type[Message]], session: str | None
) -> Iterator[Message]:
    words = _Words(open_store(settings) if settings.redis and Word in kinds else None, session)
    topics = [prefix(kind, session) for kind in kinds]
    with closing(Visitor(settings, topics, Wiring(publishes=False))) as visitor:
        complain_at, catch_up_at = time.monotonic() + _PATIENCE_S, 0.0
        while True:
            for message in visitor.receive(_STORING_S):
                if type(message) is not Word or words.is_new(message):
                    yield message
            now = time.monotonic()
            if not visitor.ready:
                catch_up_at = now + _STORING_S
                if now > complain_at:
                    key = " that admits this key" if settings.keys else ""
                    _log.warning("Waiting for a broker at %s%s", settings.bus, key)
                    complain_at = math.inf
            elif now >= catch_up_at:
                complain_at, catch_up_at = now, now + _STORING_S
                with suppress(StoreError):
                    yield from words.missed()
                    catch_up_at = now + _CHECK_EVERY_S
