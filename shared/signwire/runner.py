"""Runs any service as a process: its sockets, its heartbeat and its end."""

import secrets
import signal
import sys
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing

from signwire.bus import BrokerLink, Link, PeerLink
from signwire.messages import Message, Status
from signwire.service import Service, Wiring
from signwire.settings import Settings

_HEARTBEAT_S = 1.0
# Until its own heartbeat comes back, a process repeats it this often.
_HANDSHAKE_S = 0.02


class Peer:
    """A named process on the bus, which keeps up its heartbeat while it listens."""

    def __init__(self, link: Link, name: str, drops: Counter[str]) -> None:
        self._link, self._name, self._drops = link, name, drops
        self._next_beat = 0.0
        self._said_ready = False
        self.send, self.close = link.send, link.close

    @property
    def ready(self) -> bool:
        return self._link.ready

    def receive(self, timeout_s: float) -> list[Message]:
        now, ready = time.monotonic(), self.ready
        if now >= self._next_beat or ready != self._said_ready:
            self.send(Status(session=self._name, ready=ready, drops=dict(self._drops)))
            self._next_beat = now + (_HEARTBEAT_S if ready else _HANDSHAKE_S)
            self._said_ready = ready
        return self._link.receive(min(timeout_s, _HEARTBEAT_S if ready else _HANDSHAKE_S))


class Visitor(Peer):
    """A command that joins the bus and is no service."""

    def __init__(
        self, settings: Settings, topics: Sequence[bytes], wiring: Wiring | None = None
    ) -> None:
        name, drops = f"visitor-{secrets.token_hex(3)}", Counter[str]()
        link = PeerLink(settings, name, wiring or Wiring(), drops, *topics)
        super().__init__(link, name, drops)


def serve(service: Service, name: str, settings: Settings) -> None:
    """Returns when the service has finished. SIGTERM ends the turn, and then the process."""
    signals: list[int] = []
    signal.signal(signal.SIGTERM, lambda number, _: signals.append(number))
    with closing(service), closing(_connect(service, name, settings)) as peer:
        while not service.finished:
            if signals:
                sys.exit(128 + signals[0])
            for message in peer.receive(service.idle_s):
                for output in service.handle(message, time.monotonic()):
                    peer.send(output)
            if peer.ready or not service.wiring.awaits:
                for output in service.tick(time.monotonic()):
                    peer.send(output)


def _connect(service: Service, name: str, settings: Settings) -> Peer:
    if service.wiring.is_broker:
        return Peer(BrokerLink(settings, service.drops), name, service.drops)
    link = PeerLink(settings, name, service.wiring, service.drops)
    if service.bell is not None:
        link.wake_on(service.bell)
    return Peer(link, name, service.drops)
