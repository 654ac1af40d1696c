"""The broker's end of the bus."""

from collections import Counter

import zmq

from signwire import messages
from signwire.addresses import Addresses
from signwire.bus.curve import Doorkeeper
from signwire.bus.sockets import Link, Options, offer, subscriptions
from signwire.messages import KINDS, Message
from signwire.service import Assignment, Interest, Output
from signwire.settings import Settings

_ROUTING: Options = {zmq.ROUTER_HANDOVER: 1, zmq.ROUTER_MANDATORY: 1}
# The kernel finds a peer that vanished without closing, whose queue would otherwise stay for ever.
_KEEPALIVE: Options = {zmq.TCP_KEEPALIVE: 1, zmq.TCP_KEEPALIVE_IDLE: 30, zmq.TCP_MAXRT: 30_000}


class BrokerLink(Link):
    def __init__(self, settings: Settings, drops: Counter[str]) -> None:
        addresses = Addresses.of(settings)
        super().__init__(drops)
        self._wanted = Counter[str]()  # How many subscriptions each kind has.
        self._doorkeeper = Doorkeeper(settings, self.sockets)
        readers, writers = (self._doorkeeper.options(may_publish) for may_publish in (False, True))
        bind = self.sockets.open
        self._subscribers = bind(zmq.XPUB, addresses.subscribe, readers, _KEEPALIVE, bind=True)
        self._publishers = bind(zmq.XSUB, addresses.publish, writers, _KEEPALIVE, bind=True)
        self._publishers.send(b"\x01")  # It routes by content, so it subscribes to everything.
        self._replicas = bind(zmq.ROUTER, addresses.work, writers, _KEEPALIVE, _ROUTING, bind=True)

    @property
    def ready(self) -> bool:
        return True

    def send(self, output: Output) -> bool:
        assert not isinstance(output, Interest), "the broker hears everything"
        if isinstance(output, Assignment):
            return self._assign(output)
        if output.topic in self._wanted:
            offer(self._subscribers, messages.encode(output))
        return True

    def receive(self, timeout_s: float) -> list[Message]:
        arrived = []
        for socket in self.sockets.wait(timeout_s):
            if socket is self._subscribers:
                self._note_subscriptions()
            elif socket is self._doorkeeper.socket:
                self._doorkeeper.answer()
            else:
                arrived += self.sockets.read(socket)
        return arrived

    def _note_subscriptions(self) -> None:
        """A kind that no one wants is not even encoded. Most of the bus's messages are such."""
        for topic, wanted in subscriptions(self._subscribers):
            for name, kind in KINDS.items():
                whole = messages.prefix(kind)
                if topic.startswith(whole) or whole.startswith(topic):
                    self._wanted[name] += 1 if wanted else -1
        self._wanted = +self._wanted

    def _assign(self, assignment: Assignment) -> bool:
        parts = [part for message in assignment.messages for part in messages.encode(message)]
        try:
            if not offer(self._replicas, [assignment.replica.encode(), *parts]):
                self.sockets.drops["replica full"] += len(assignment.messages)
        except zmq.ZMQError as error:
            if error.errno != zmq.EHOSTUNREACH:
                raise
            return False
        return True
