"""A replica's side of the broker's work port."""

import time

from signwire import messages
from signwire.bus.sockets import Socket, offer
from signwire.messages import MAX_BATCH, Message, Prediction, Request, Role

# A replica asks again this often, which tells the broker that it is alive.
_REQUEST_EVERY_S = 0.5
# A classifier asks for as much as it can do in this time. So a quick one gets batches, which cost
# less, and a slow one sits on no work that another could take.
_BATCH_S = 0.02


class Work:
    def __init__(self, name: str, role: Role) -> None:
        self._name, self._role = name, role
        self._answers: list[bytes] = []
        self._next_request = 0.0
        self._dealt: tuple[float, int] | None = None
        self._count = 1
        self.asked = self._leaving = False

    def keeps(self, message: Message) -> bool:
        """A classifier's answers go with its next request, which wakes the broker only once."""
        if kept := self._role == "classifier" and isinstance(message, Prediction):
            self._answers += messages.encode(message)
        return kept

    def took(self, count: int) -> None:
        if self._role == "classifier":
            self._dealt = time.monotonic(), count

    def start_over(self) -> None:
        self._next_request, self.asked = 0.0, False

    def ask(self, socket: Socket) -> float:
        """Asks for work if that is due, and returns the time until it next is."""
        now = time.monotonic()
        if self._dealt:
            (began, count), self._dealt, self._next_request = self._dealt, None, now
            self._count = max(1, min(MAX_BATCH, int(count * _BATCH_S / (now - began + 1e-6))))
        if now >= self._next_request:
            count = 0 if self._leaving else self._count
            request = Request(session=self._name, role=self._role, count=count)
            answers, self._answers = self._answers, []
            if not offer(socket, [*answers, *messages.encode(request)]):
                return _REQUEST_EVERY_S / 10
            self._next_request, self.asked = now + _REQUEST_EVERY_S, True
        return self._next_request - now

    def leave(self) -> None:
        self._next_request, self._leaving = 0.0, True
