"""Deals all of a session's messages to one replica, and holds them while there is none."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator

from msgspec.structs import replace

from signwire.messages import LATE_S, Configure, Message, Request, Role, Roster, Word
from signwire.ownership import owner
from signwire.service import Assignment

# These outlast the restart of a replica. A word waits longer, to be reported as not spoken.
_HOLD_S: dict[Role, float] = {"assembler": 8.0, "speech": 60.0}
_MAX_WAITING = 10_000
# Whoever asked for a change has by now been told that it failed.
_CONFIGURE_S = 1.0


class Owners:
    def __init__(self, role: Role, silence_s: float, drops: Counter[str]) -> None:
        self._role, self._silence_s, self._drops = role, silence_s, drops
        self.waiting: deque[tuple[float, Message]] = deque()
        self.replicas: dict[str, float] = {}  # When each last asked.
        self._roster: tuple[str, ...] = ()
        self._untold: set[str] = set()
        self._left: set[str] = set()

    def hear(self, request: Request, now: float) -> None:
        if request.count:
            self.replicas[request.session] = now
            self._untold.add(request.session)
        else:
            self.replicas.pop(request.session, None)
            self._left.add(request.session)

    def take_back(self, assignment: Assignment, now: float) -> None:
        del self.replicas[assignment.replica]
        work = [message for message in assignment.messages if not isinstance(message, Roster)]
        self.waiting.extendleft((now, message) for message in reversed(work))

    def deal(self, now: float) -> Iterator[Assignment]:
        roster = tuple(sorted(n for n, at in self.replicas.items() if now - at <= self._silence_s))
        if roster != self._roster or len(roster) != len(self.replicas):
            self._untold |= {*self._roster, *roster}  # One that has stalled reads it on waking.
            self._roster, self.replicas = roster, {name: self.replicas[name] for name in roster}
        batches: dict[str, list[Message]] = defaultdict(list)
        for name in self._untold - self._left if self._role == "assembler" else ():
            batches[name].append(Roster(session=name, replicas=roster))
        self._untold.clear()
        self._left.clear()
        waiting, hold_s = self.waiting, _HOLD_S[self._role]
        while waiting and (now - waiting[0][0] > hold_s or len(waiting) > _MAX_WAITING):
            waiting.popleft()
            self._drops[f"no {self._role}"] += 1
        while waiting and roster:
            since, message = waiting.popleft()
            if isinstance(message, Word) and now - since > LATE_S:
                message = replace(message, late=True)
            if not (isinstance(message, Configure) and now - since > _CONFIGURE_S):
                batches[owner(roster, message.session)].append(message)
        return (Assignment(name, messages) for name, messages in batches.items())
