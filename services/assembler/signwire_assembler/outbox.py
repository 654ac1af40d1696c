"""Writes to the store in order, and tries again while the store is away."""

import logging
from collections import Counter, deque
from collections.abc import Callable

from signwire.store import StoreError

_RETRY_S = 1.0
_MAX_WAITING = 10_000

_log = logging.getLogger(__name__)


class Outbox:
    def __init__(self, drops: Counter[str]) -> None:
        self._drops = drops
        self._waiting: deque[Callable[[], None]] = deque()
        self._retry_at: float | None = None

    def put(self, write: Callable[[], None]) -> None:
        if len(self._waiting) < _MAX_WAITING:
            self._waiting.append(write)
        else:
            self._drops["not stored"] += 1

    def flush(self, now: float) -> None:
        if self._retry_at is not None and now < self._retry_at:
            return
        try:
            while self._waiting:
                self._waiting[0]()
                self._waiting.popleft()
        except StoreError as error:
            if self._retry_at is None:
                _log.warning("%s. Words will be stored when it is back", error)
            self._retry_at = now + _RETRY_S
        else:
            self._retry_at = None
