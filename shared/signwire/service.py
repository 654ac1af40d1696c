"""The shape of every service: a message and the time in, messages out, and no sockets."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from signwire.messages import Message, Role


@dataclass(frozen=True)
class Wiring:
    """What the runner connects a service to, beyond the bus that every service publishes on."""

    subscribes: tuple[type[Message], ...] = ()
    works_as: Role | None = None
    reads_frames: bool = False
    sends_frames: bool = False
    is_broker: bool = False


@dataclass(frozen=True)
class Assignment:
    """A message that the broker deals to one replica."""

    replica: str
    message: Message


Output = Message | Assignment


class Service:
    """Each service's package has a `service` module whose `build(settings)` returns one of these.

    `now` is in seconds on a clock that never goes back.
    """

    wiring: ClassVar[Wiring]
    idle_s: ClassVar[float] = 0.1
    """The longest that the runner waits for a message before it calls `tick`."""

    def __init__(self) -> None:
        self.drops: Counter[str] = Counter()
        self.finished = False

    def handle(self, message: Message, now: float) -> Iterable[Output]:
        return ()

    def tick(self, now: float) -> Iterable[Output]:
        return ()

    def close(self) -> None:
        """Lets go of devices and threads."""
