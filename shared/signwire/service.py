"""The shape of every service: a message and the time in, messages out, and no sockets."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from signwire.messages import Message, Role

Kinds = tuple[type[Message], ...]
Edge = Literal["capture", "gateway", "landmarks", "censor"]
"""The services that see pixels. They share one host, and talk without the broker."""


@dataclass(frozen=True)
class Wiring:
    """What the runner connects a service to, beyond the bus that every service publishes on."""

    subscribes: Kinds = ()
    works_as: Role | None = None
    is_broker: bool = False
    publishes: bool = True  # Only a command that just listens does not.
    edge: Edge | None = None  # Its name to the other services of its host.
    shares: Kinds = ()  # What it sends them.
    hears: Mapping[Edge, Kinds] = field(default_factory=dict)  # What it takes from them.
    awaits: tuple[Edge, ...] = ()  # It is not ready until these hear it.
    skips_frames: bool = False  # Of the frames that wait, it takes each session's newest.
    lends_frames_s: float = 0.0  # Its frames go through shared memory, and last this long there.


@dataclass(frozen=True)
class Assignment:
    """Messages that the broker deals to one replica."""

    replica: str
    messages: Sequence[Message]


@dataclass(frozen=True)
class Interest:
    """Begins or ends a subscription to one session's messages of one kind."""

    kind: type[Message]
    session: str
    wanted: bool


Output = Message | Assignment | Interest


@dataclass(frozen=True)
class Vitals:
    """What a service tells its metrics and its readiness check."""

    working: bool = True
    queues: Mapping[str, int] = field(default_factory=dict)
    replicas: Mapping[str, int] | None = None
    sessions: int | None = None
    store_up: bool | None = None


class Service:
    """Each service's package has a `service` module whose `build(settings)` returns one of these.

    `now` is in seconds on a clock that never goes back.
    """

    wiring: Wiring
    rest_s = 0.0
    """How long the runner lets messages gather between turns. Each waking costs CPU of its own."""
    crowded_rest_s = 0.0
    """The same, after a turn that brought many."""
    idle_s = 0.5
    """The longest that the runner waits for a message before it calls `tick`."""
    stuck_s: ClassVar[float] = 10.0
    """A turn that lasts this long will never end."""
    bell: int | None = None
    """A file descriptor. When it can be read, the runner calls `tick` at once."""

    def __init__(self) -> None:
        self.drops: Counter[str] = Counter()
        self.finished = False

    def handle(self, message: Message, now: float) -> Iterable[Output]:
        return ()

    def handle_all(self, messages: Sequence[Message], now: float) -> Iterable[Output]:
        """Those that arrived together. A service overrides this if they cost less together."""
        for message in messages:
            yield from self.handle(message, now)

    def tick(self, now: float) -> Iterable[Output]:
        return ()

    def undelivered(self, assignment: Assignment, now: float) -> None:
        """Tells the broker that a replica has gone."""

    def hand_over(self) -> Iterable[Output]:
        """The last words of a replica that is leaving, once it will get no more work."""
        return ()

    def vitals(self) -> Vitals:
        """Another thread calls it."""
        return Vitals()

    def close(self) -> None:
        """Lets go of devices and threads."""
