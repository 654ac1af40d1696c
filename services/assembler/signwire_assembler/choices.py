"""Each session's preferences: from the store or, while that is away, as they were last known."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from signwire.store import Preferences, Store, StoreError
from signwire.store.outbox import Outbox

_REMEMBERED_SESSIONS = 1024
_WRITING_S = 0.25


class Choices:
    def __init__(self, store: Store, outbox: Outbox) -> None:
        self._store, self._outbox = store, outbox
        self._known: dict[str, Preferences] = {}

    def read(self, session: str) -> tuple[Preferences, bool]:
        """They, and whether the store vouches for them."""
        if self._outbox.drain(_WRITING_S):
            with suppress(StoreError):
                return self._remember(session, self._store.preferences(session)), True
        return self._known.get(session, Preferences()), False

    def change(self, session: str, now: Preferences, changes: Mapping[str, object]) -> None:
        """Only the changes are written, so what could not be read is not overwritten."""
        self._remember(session, now)
        self._outbox.put(partial(self._store.change_preferences, session, changes))
        if changes:
            self._outbox.drain(_WRITING_S)  # So that whoever hears the answer can read it back.

    def _remember(self, session: str, preferences: Preferences) -> Preferences:
        self._known.pop(session, None)
        if preferences != Preferences():
            self._known[session] = preferences
        if len(self._known) > _REMEMBERED_SESSIONS:
            del self._known[next(iter(self._known))]
        return preferences
