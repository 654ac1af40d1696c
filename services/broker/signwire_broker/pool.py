"""Deals hands to whichever classifiers have asked for them."""

import math
from collections import Counter, deque
from collections.abc import Iterator

from signwire.messages import REPLICA_SILENCE_S, Message, Request
from signwire.service import Assignment

# Hands that have waited this long would be read too late to follow a conversation.
_STALE_S = 0.5
_MAX_WAITING = 1000
# Work that is unanswered this long is also dealt to a replica that has nothing to do. It is then
# in time for the assembler, which drops whichever answer comes second.
_OVERDUE_S = 0.1

_Batch = list[tuple[float, Message]]


class Pool:
    def __init__(self, drops: Counter[str]) -> None:
        self._drops = drops
        self.waiting: deque[tuple[float, Message]] = deque()
        self.replicas: dict[str, float] = {}  # When each last asked.
        self._idle: dict[str, int] = {}  # How much each will take.
        self._busy: dict[str, tuple[float, _Batch]] = {}

    def hear(self, request: Request, now: float) -> None:
        name = request.session
        if request.count:
            self._busy.pop(name, None)
            self.replicas[name], self._idle[name] = now, request.count
        else:
            self._forget(name)

    def take_back(self, assignment: Assignment, now: float) -> None:
        self._forget(assignment.replica)

    def deal(self, now: float) -> Iterator[Assignment]:
        for name in [name for name, at in self.replicas.items() if now - at > REPLICA_SILENCE_S]:
            self._forget(name)
        waiting = self.waiting
        while self._idle and (waiting or self._recall_overdue(now)):
            self._shed(now)
            name, most = next(iter(self._idle.items()))
            if count := min(most, math.ceil(len(waiting) / len(self._idle))):
                del self._idle[name]
                batch = [waiting.popleft() for _ in range(count)]
                self._busy[name] = now, batch
                yield Assignment(name, [message for _, message in batch])
        self._shed(now)

    def _shed(self, now: float) -> None:
        waiting = self.waiting
        while waiting and (now - waiting[0][0] > _STALE_S or len(waiting) > _MAX_WAITING):
            waiting.popleft()
            self._drops["stale"] += 1

    def _recall_overdue(self, now: float) -> bool:
        for name in [name for name, (at, _) in self._busy.items() if now - at > _OVERDUE_S]:
            self._recall(name)
        return bool(self.waiting)

    def _recall(self, name: str) -> None:
        _, batch = self._busy.pop(name, (0.0, []))
        self.waiting.extendleft(reversed(batch))

    def _forget(self, name: str) -> None:
        self.replicas.pop(name, None)
        self._idle.pop(name, None)
        self._recall(name)
