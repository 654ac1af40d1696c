"""Writes to the store in order, on a thread of its own, and tries again while the store is away."""

import logging
import threading
from collections import Counter
from collections.abc import Callable, Hashable
from functools import partial

from signwire.messages import Word
from signwire.store.interface import Store, StoreError

_RETRY_S = 0.25
# About 50 MB, and ten minutes of a hundred busy sessions.
_MAX_WAITING = 50_000
_CLOSING_S = 1.0

_log = logging.getLogger(__name__)


class Outbox:
    def __init__(self, drops: Counter[str]) -> None:
        self._drops = drops
        self._waiting: dict[Hashable, Callable[[], None]] = {}
        self._changed = threading.Condition()
        self._closed = self.failing = False
        threading.Thread(target=self._write_all, daemon=True).start()

    @property
    def depth(self) -> int:
        return len(self._waiting)

    def put(self, write: Callable[[], None], key: Hashable = None) -> None:
        """It goes to the back. A write that waits under the same `key` is no longer needed."""
        with self._changed:
            self._waiting.pop(key, None)
            if len(self._waiting) < _MAX_WAITING:
                self._waiting[key or object()] = write
                self._changed.notify_all()
            else:
                self._drops["not stored"] += 1

    def add_word(self, store: Store, word: Word) -> None:
        self.put(partial(store.add, word), (Word, word.session, word.id))

    def forget_words(self, session: str) -> None:
        """Its transcript was erased, and these belong to it."""
        with self._changed:
            for key in [k for k in self._waiting if type(k) is tuple and k[:2] == (Word, session)]:
                del self._waiting[key]

    def is_clear(self, key: Hashable) -> bool:
        return key not in self._waiting

    def drain(self, timeout_s: float) -> bool:
        """Whether all has been written. While the store is away, it does not wait to say no."""
        with self._changed:
            self._changed.wait_for(lambda: self.failing or not self._waiting, timeout_s)
            return not self._waiting

    def close(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._waiting, _CLOSING_S)
            self._closed = True
            self._changed.notify_all()
            if self._waiting:
                _log.error("%d writes never reached the store", len(self._waiting))

    def _write_all(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or self._waiting)
                if self._closed:
                    return
                key, write = next(iter(self._waiting.items()))
            problem = _attempt(write)
            with self._changed:
                if problem and not self.failing:
                    _log.warning("%s. Words will be stored when it is back", problem)
                self.failing = problem is not None
                if not problem and self._waiting.get(key) is write:
                    del self._waiting[key]
                self._changed.notify_all()
                if problem:
                    self._changed.wait_for(lambda: self._closed, _RETRY_S)


def _attempt(write: Callable[[], None]) -> StoreError | None:
    try:
        write()
    except StoreError as error:
        return error
    except Exception:  # noqa: BLE001 - one bad write must not keep back all that come after.
        _log.exception("A write to the store was given up")
    return None
