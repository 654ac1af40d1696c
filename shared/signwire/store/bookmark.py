"""A reader's place in a transcript, so that it gets each word once, by the bus or the store."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress

from signwire.messages import Word
from signwire.store.interface import Store, StoreError

# A word comes a second time within seconds, or once the store is back.
_REMEMBERED_WORDS = 1024


class Bookmark:
    def __init__(self, store: Store, session: str, after: str | None) -> None:
        """With `after` None it starts from now. It stays None until the store has a say."""
        self._store, self._session, self.after = store, session, after
        self._seen: deque[str] = deque(maxlen=_REMEMBERED_WORDS)
        with suppress(StoreError):
            self._find_place()

    def missed(self) -> Iterator[Word]:
        """None while the store is away."""
        with suppress(StoreError):
            for entry in self._store.entries(self._session, self._find_place()):
                self.after = entry.word.id
                if not entry.word.deleted and self.is_new(entry.word):
                    yield entry.word

    def is_new(self, word: Word) -> bool:
        if new := word.id not in self._seen:
            self._seen.append(word.id)
        return new

    def _find_place(self) -> str:
        if self.after is None:
            self.after = self._store.last_id(self._session)
        return self.after
