"""The end of the bus that any process but the broker holds."""

import math
import time
from collections import Counter

import zmq

from signwire import messages
from signwire.addresses import Addresses
from signwire.bus.curve import client_options
from signwire.bus.neighbours import Neighbours
from signwire.bus.resending import Unconfirmed
from signwire.bus.sockets import Link, Options, Socket, offer, subscriptions
from signwire.bus.work import Work
from signwire.messages import Erased, Message, Status, Word
from signwire.service import Assignment, Interest, Output, Wiring
from signwire.settings import Settings

# After a heartbeat has gone unanswered this long, the connections may be dead at the far end.
_SILENCE_S = 3.0
# Nothing is queued for an absent broker, and a full queue says so.
_PUBLISHING: Options = {zmq.IMMEDIATE: 1, zmq.XPUB_NODROP: 1}


class PeerLink(Link):
    """It shakes hands by publishing a `Status` and hearing it come back.

    That subscription is made last, so the echo proves that all the others are in place too. A
    link that may not publish takes anyone's `Status` for its echo.
    """

    def __init__(
        self, settings: Settings, name: str, wiring: Wiring, drops: Counter[str], *topics: bytes
    ) -> None:
        self._addresses, self._curve = Addresses.of(settings), client_options(settings)
        super().__init__(drops)
        self._name, self._publishes = name, wiring.publishes
        self._topics = [*topics, *map(messages.prefix, wiring.subscribes)]
        self._work = Work(name, wiring.works_as) if wiring.works_as else None
        self._unconfirmed = Unconfirmed()
        self._unanswered_since = math.inf
        self._neighbours = Neighbours(settings, wiring, self.sockets)
        self._connect()

    @property
    def ready(self) -> bool:
        return self._echoed and self._neighbours.ready and (not self._work or self._work.asked)

    def send(self, output: Output) -> bool:
        assert not isinstance(output, Assignment), "only the broker deals work"
        if isinstance(output, Interest):
            self._change(messages.prefix(output.kind, output.session), output.wanted)
            return True
        self._neighbours.send(output)
        if isinstance(output, Word):
            self._unconfirmed.sent(output, time.monotonic(), self._broker_listens)
        elif isinstance(output, Erased):
            self._unconfirmed.erased(output.session)
        elif isinstance(output, Status):
            self._unanswered_since = min(self._unanswered_since, time.monotonic())
        if not (output.stays_on_host or (self._work and self._work.keeps(output))):
            self._publish(output)
        return True

    def receive(self, timeout_s: float) -> list[Message]:
        if self._work and self._dealer:
            timeout_s = min(timeout_s, self._work.ask(self._dealer))
        arrived = [m for socket in self.sockets.wait(timeout_s) for m in self._read(socket)]
        now = time.monotonic()
        if now - self._unanswered_since > _SILENCE_S:
            for socket in filter(None, (self._subscriber, self._publisher, self._dealer)):
                self.sockets.discard(socket)
            self._connect()
        for word in self._unconfirmed.due(now):
            self.send(word)
        return arrived

    def leave(self) -> bool:
        if self._work:
            self._work.leave()
        return self._work is not None

    def close(self) -> None:
        super().close()
        self._neighbours.close()

    def _connect(self) -> None:
        addresses, connect = self._addresses, self.sockets.open
        self._echoed = self._broker_listens = False
        self._unanswered_since = math.inf
        self._publisher: Socket | None = None
        self._dealer: Socket | None = None
        if self._publishes:
            self._publisher = connect(zmq.XPUB, addresses.publish, self._curve, _PUBLISHING)
        self._subscriber = connect(zmq.SUB, addresses.subscribe, self._curve)
        echo = messages.prefix(Status, self._name if self._publishes else None)
        for topic in (*self._topics, echo):
            self._subscriber.subscribe(topic)
        if self._work:
            identity: Options = {zmq.ROUTING_ID: self._name.encode(), zmq.IMMEDIATE: 1}
            self._dealer = connect(zmq.DEALER, addresses.work, self._curve, identity)
            self._work.start_over()

    def _change(self, topic: bytes, wanted: bool) -> None:
        if wanted:
            self._topics.append(topic)
            self._subscriber.subscribe(topic)
        else:
            self._topics.remove(topic)
            self._subscriber.unsubscribe(topic)

    def _publish(self, message: Message) -> None:
        if not self._publisher:
            return
        if not offer(self._publisher, messages.encode(message)):
            self.sockets.drops["bus full"] += 1
        elif not (self._broker_listens or isinstance(message, Status)):
            self.sockets.drops["no broker"] += 1

    def _read(self, socket: Socket) -> list[Message]:
        if socket is self._subscriber:
            self._unanswered_since = math.inf
            return [message for message in self.sockets.read(socket) if self._passes(message)]
        if socket is self._publisher:
            for _, self._broker_listens in subscriptions(socket):
                self._echoed = False
                if self._work:
                    self._work.start_over()
            return []
        if socket is self._dealer and self._work:
            self._work.took(len(arrived := self.sockets.read(socket)))
            for message in arrived:
                if isinstance(message, Erased):
                    self._unconfirmed.erased(message.session)
            return arrived
        return self._neighbours.read(socket)

    def _passes(self, message: Message) -> bool:
        """Takes note of an echo, and keeps it back unless it was asked for."""
        if not isinstance(message, Status) or (self._publishes and message.session != self._name):
            return True
        self._unconfirmed.echoed(time.monotonic(), after_a_break=not self._echoed)
        self._echoed = True
        topic = messages.prefix(Status, message.session)
        return not self._publishes and topic.startswith(tuple(self._topics))
