from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from signwire.messages import (
    REPLICA_SILENCE_S,
    Configure,
    End,
    Erased,
    Hands,
    Message,
    Prediction,
    Request,
    Role,
    Speech,
    Word,
)
from signwire.service import Assignment, Output, Service, Vitals, Wiring
from signwire.settings import Settings
from signwire_broker.owners import Owners
from signwire_broker.pool import Pool

# Speech does not ask while it plays a word, or a long line that was typed.
_SPEAKING_S = 30.0


class Broker(Service):
    wiring = Wiring(is_broker=True)
    idle_s = 0.1
    crowded_rest_s = 0.0015

    def __init__(self) -> None:
        super().__init__()
        self._classifiers = Pool(self.drops)
        self._assemblers = Owners("assembler", REPLICA_SILENCE_S, self.drops)
        self._speech = Owners("speech", _SPEAKING_S, self.drops)
        self._desks: dict[Role, Pool | Owners] = {
            "classifier": self._classifiers,
            "assembler": self._assemblers,
            "speech": self._speech,
        }

    def handle(self, message: Message, now: float) -> Iterator[Output]:
        return self.handle_all([message], now)

    def handle_all(self, messages: Sequence[Message], now: float) -> Iterator[Output]:
        public = [each for message in messages if (each := self._route(message, now))]
        yield from self.tick(now)
        yield from public

    def tick(self, now: float) -> Iterator[Assignment]:
        for desk in self._desks.values():
            yield from desk.deal(now)

    def undelivered(self, assignment: Assignment, now: float) -> None:
        for desk in self._desks.values():
            if assignment.replica in desk.replicas:
                desk.take_back(assignment, now)

    def vitals(self) -> Vitals:
        return Vitals(
            queues={role: len(desk.waiting) for role, desk in self._desks.items()},
            replicas={role: len(desk.replicas) for role, desk in self._desks.items()},
        )

    def _route(self, message: Message, now: float) -> Message | None:
        """Queues it for whichever replica needs it, and returns what subscribers may see."""
        match message:
            case Hands():
                self._classifiers.waiting.append((now, message))
                public = [replace(hand, window=None, crop=None) for hand in message.hands]
                return replace(message, hands=public, roi=None)
            case Prediction() | Speech() | Erased() | End(stage="landmarks"):
                self._assemblers.waiting.append((now, message))
            case Request():
                self._desks[message.role].hear(message, now)
                return None
            case Word() | End(stage="assembler"):
                self._speech.waiting.append((now, message))
            case Configure():  # Not for subscribers, since it may hold a vocabulary.
                self._assemblers.waiting.append((now, message))
                return None
            case _ if message.stays_on_host:
                self.drops["frame"] += 1
                return None
        return message


def build(settings: Settings) -> Broker:
    return Broker()
