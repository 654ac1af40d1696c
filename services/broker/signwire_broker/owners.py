"""Deals all of a session's messages to one replica, and holds them while there is none."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator

from msgspec.structs import replace

from signwire.messages import (
    LATE_S,
    Configure,
    End,
    Message,
    Prediction,
    Request,
    Role,
    Roster,
    Word,
)
from signwire.ownership import owner
from signwire.service import Assignment

# These outlast the restart of a replica. A word waits longer, to be reported as not spoken.
_HOLD_S: dict[Role, float] = {"assembler": 8.0, "speech": 60.0}
_MAX_WAITING = 20_000
# Whoever asked for a change has by now been told that it failed.
_CONFIGURE_S = 1.0
# What a failed assembler was given is dealt again, from this long before it last asked. That
# reaches back to the last draft that it stored, from where its heir goes on.
_REPLAY_S = 1.0

_Queue = deque[tuple[float, Message]]


class Owners:
    def __init__(self, role: Role, silence_s: float, drops: Counter[str]) -> None:
        self._role, self._silence_s, self._drops = role, silence_s, drops
        self.waiting: _Queue = deque()
        self.replicas: dict[str, float] = {}  # When each last asked.
        self._given: dict[str, _Queue] = defaultdict(deque)
        self._roster: tuple[str, ...] = ()
        self._untold: set[str] = set()

    def hear(self, request: Request, now: float) -> None:
        name = request.session
        if request.count:
            self.replicas[name] = now
            self._untold.add(name)
            given = self._given[name]
            while given and now - given[0][0] > _REPLAY_S:
                given.popleft()
        else:
            self.replicas.pop(name, None)
            self._given.pop(name, None)

    def take_back(self, assignment: Assignment, now: float) -> None:
        unsent = [
            m for m in assignment.messages if not isinstance(m, Roster) and not self._replays(m)
        ]
        self.waiting.extendleft((now, message) for message in reversed(unsent))
        self._give_up(assignment.replica)

    def deal(self, now: float) -> Iterator[Assignment]:
        for name in [name for name, at in self.replicas.items() if now - at > self._silence_s]:
            self._give_up(name)
            self._untold.add(name)  # It reads that on waking.
        if (roster := tuple(sorted(self.replicas))) != self._roster:
            self._roster = roster
            self._untold.update(roster)
        batches: dict[str, list[Message]] = defaultdict(list)
        for name in self._untold if self._role == "assembler" else ():
            batches[name].append(Roster(session=name, replicas=roster))
        self._untold.clear()
        waiting, hold_s = self.waiting, _HOLD_S[self._role]
        while waiting and (now - waiting[0][0] > hold_s or len(waiting) > _MAX_WAITING):
            waiting.popleft()
            self._drops[f"no {self._role}"] += 1
        while waiting and roster:
            since, message = waiting.popleft()
            if now - since > LATE_S and isinstance(message, Word | Prediction):
                message = replace(message, late=True)
            if not (isinstance(message, Configure) and now - since > _CONFIGURE_S):
                batches[name := owner(roster, message.session)].append(message)
                if self._replays(message):
                    self._given[name].append((since, message))
        return (Assignment(name, messages) for name, messages in batches.items())

    def _replays(self, message: Message) -> bool:
        """A word is never dealt again, since it may have been spoken."""
        return self._role == "assembler" and isinstance(message, Prediction | End)

    def _give_up(self, name: str) -> None:
        del self.replicas[name]
        self.waiting.extendleft(reversed(self._given.pop(name, deque())))
