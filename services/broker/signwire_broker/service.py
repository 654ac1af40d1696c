import hashlib
from collections import deque
from collections.abc import Iterator

from msgspec.structs import replace

from signwire.messages import Configure, End, Hands, Message, Prediction, Request, Speech
from signwire.service import Assignment, Output, Service, Wiring
from signwire.settings import Settings

# A replica asks twice a second. One that has missed three turns is gone or stalled.
_REPLICA_SILENCE_S = 1.5
# Hands that have waited this long would be read too late to follow a conversation.
_STALE_S = 0.5
_MAX_WAITING = 1000


class Broker(Service):
    wiring = Wiring(is_broker=True)

    def __init__(self) -> None:
        super().__init__()
        self._waiting: deque[tuple[float, Hands]] = deque()
        self._idle_classifiers: dict[str, float] = {}
        self._assemblers: dict[str, float] = {}

    def handle(self, message: Message, now: float) -> Iterator[Output]:
        match message:
            case Request(role="classifier"):
                self._idle_classifiers[message.session] = now
                yield from self._deal(now)
            case Request(role="assembler"):
                self._assemblers[message.session] = now
            case Hands():
                self._waiting.append((now, message))
                yield from self._deal(now)
                public = [replace(hand, window=None, crop=None) for hand in message.hands]
                yield replace(message, hands=public, roi=None)
            case Configure():  # Not for subscribers, since it may hold a vocabulary.
                yield from self._to_assembler(message, now)
            case Prediction() | Speech() | End(stage="landmarks"):
                yield from self._to_assembler(message, now)
                yield message
            case _ if message.stays_on_host:
                self.drops["frame"] += 1
            case _:
                yield message

    def tick(self, now: float) -> Iterator[Output]:
        return self._deal(now)

    def _deal(self, now: float) -> Iterator[Assignment]:
        waiting = self._waiting
        while waiting and (now - waiting[0][0] > _STALE_S or len(waiting) > _MAX_WAITING):
            waiting.popleft()
            self.drops["stale"] += 1
        for replica in _alive(self._idle_classifiers, now)[: len(waiting)]:
            del self._idle_classifiers[replica]
            yield Assignment(replica, waiting.popleft()[1])

    def _to_assembler(self, message: Message, now: float) -> Iterator[Assignment]:
        """By rendezvous hash: a replica that joins or leaves moves only its own sessions."""
        if replicas := _alive(self._assemblers, now):
            yield Assignment(max(replicas, key=lambda r: _score(r, message.session)), message)
        else:
            self.drops["no assembler"] += 1


def _alive(heard: dict[str, float], now: float) -> list[str]:
    """Forgets the replicas that have gone silent, and lists the rest."""
    for replica in [name for name, when in heard.items() if now - when > _REPLICA_SILENCE_S]:
        del heard[replica]
    return list(heard)


def _score(replica: str, session: str) -> bytes:
    return hashlib.blake2b(f"{replica}/{session}".encode(), digest_size=8).digest()


def build(settings: Settings) -> Broker:
    return Broker()
