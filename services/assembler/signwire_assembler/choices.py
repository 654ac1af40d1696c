"""Each session's preferences: from the store or, while that is away, as they were last known."""

from collections.abc import Mapping
from functools import partial

from msgspec.structs import asdict, replace

from signwire.store import Preferences, Store, StoreError
from signwire.store.outbox import Outbox

_REMEMBERED_SESSIONS = 1024
_WRITING_S = 0.1


class Choices:
    def __init__(self, store: Store, outbox: Outbox) -> None:
        self._store, self._outbox = store, outbox
        self._known: dict[str, Preferences] = {}

    def read(self, session: str) -> tuple[Preferences, bool]:
        """They, and whether the store vouches for them."""
        known = self._known.get(session, Preferences())
        unwritten = {
            name: value
            for name, value in asdict(known).items()
            if not self._outbox.is_clear((Preferences, session, name))
        }
        try:
            stored = self._store.preferences(session)
        except StoreError:
            return known, False
        return self._remember(session, replace(stored, **unwritten)), True

    def use(self, session: str) -> None:
        """Puts off their expiry."""
        self._outbox.put(
            partial(self._store.change_preferences, session, {}), (Preferences, session)
        )

    def change(self, session: str, now: Preferences, changes: Mapping[str, object]) -> None:
        """Only the changes are written, so what could not be read is not overwritten."""
        self._remember(session, now)
        for name, value in changes.items():
            write = partial(self._store.change_preferences, session, {name: value})
            self._outbox.put(write, (Preferences, session, name))
        self._outbox.drain(_WRITING_S)  # So that whoever hears the answer can read it back.

    def _remember(self, session: str, preferences: Preferences) -> Preferences:
        self._known.pop(session, None)
        if preferences != Preferences():
            self._known[session] = preferences
        if len(self._known) > _REMEMBERED_SESSIONS:
            del self._known[next(iter(self._known))]
        return preferences
