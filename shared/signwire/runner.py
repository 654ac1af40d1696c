"""Runs any service as a process: its sockets, its heartbeat, its metrics and its end."""

import gc
import secrets
import signal
import sys
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING

from signwire.bus import BrokerLink, Link, PeerLink
from signwire.messages import Message, Status
from signwire.service import Assignment, Output, Service, Wiring
from signwire.settings import Settings

if TYPE_CHECKING:
    from signwire.monitor import Monitor

_HEARTBEAT_S = 1.0
# Until its own heartbeat comes back, a process repeats it this often.
_HANDSHAKE_S = 0.025
# A replica that is leaving stays this long, for the work that was already on its way.
_LEAVING_S = 0.1
# One camera does not bring this many messages in a turn.
_CROWD = 4


class Peer:
    """A named process on the bus, which keeps up its heartbeat while it listens."""

    def __init__(self, link: Link, name: str, drops: Counter[str]) -> None:
        self._link, self._name, self.drops = link, name, drops
        self._next_beat = 0.0
        self._said_ready = False
        self.send, self.leave, self.close = link.send, link.leave, link.close

    @property
    def ready(self) -> bool:
        return self._link.ready

    def receive(self, timeout_s: float) -> list[Message]:
        now, ready = time.monotonic(), self.ready
        if now >= self._next_beat or ready != self._said_ready:
            self.send(Status(session=self._name, ready=ready, drops=dict(self.drops)))
            self._next_beat = now + (_HEARTBEAT_S if ready else _HANDSHAKE_S)
            self._said_ready = ready
        return self._link.receive(min(timeout_s, self._next_beat - now))


class Visitor(Peer):
    """A command that joins the bus and is no service."""

    def __init__(
        self, settings: Settings, topics: Sequence[bytes], wiring: Wiring | None = None
    ) -> None:
        name, drops = f"visitor-{secrets.token_hex(3)}", Counter[str]()
        link = PeerLink(settings, name, wiring or Wiring(), drops, *topics)
        super().__init__(link, name, drops)


def serve(service: Service, kind: str, settings: Settings) -> None:
    """Returns when the service has finished. SIGTERM ends the turn, and then the process."""
    signals: list[int] = []
    signal.signal(signal.SIGTERM, lambda number, _: signals.append(number))
    name = settings.instance or f"{kind}-{secrets.token_hex(3)}"
    with ExitStack() as stack:
        stack.enter_context(closing(service))
        peer = stack.enter_context(closing(_connect(service, name, settings)))
        monitor = None
        if settings.monitor:
            from signwire.monitor import Monitor

            monitor = stack.enter_context(closing(Monitor(settings.monitor, kind, service)))
        gc.freeze()  # Or each full collection would walk all that was loaded, and stall a turn.
        runner = _Runner(service, peer, monitor)
        while not service.finished:
            if signals:
                runner.leave()
                sys.exit(128 + signals[0])
            runner.turn(service.idle_s)


class _Runner:
    def __init__(self, service: Service, peer: Peer, monitor: "Monitor | None") -> None:
        self._service, self._peer, self._monitor = service, peer, monitor
        self._crowded = False
        self._ticking = not service.wiring.awaits

    def turn(self, timeout_s: float) -> None:
        service, monitor = self._service, self._monitor
        if rest_s := max(service.rest_s, self._crowded * service.crowded_rest_s):
            time.sleep(rest_s)
        arrived = self._peer.receive(timeout_s)
        self._crowded = len(arrived) >= _CROWD
        began = time.monotonic()
        if monitor:
            monitor.received(arrived)
        if arrived:
            self._send(service.handle_all(arrived, began))
        self._ticking = self._ticking or self._peer.ready
        if self._ticking:
            self._send(service.tick(time.monotonic()))
        if monitor:
            monitor.turned(began, self._peer.ready)

    def leave(self) -> None:
        if self._peer.leave():
            deadline = time.monotonic() + _LEAVING_S
            while (left_s := deadline - time.monotonic()) > 0:
                self.turn(left_s)
            self._send(self._service.hand_over())

    def _send(self, outputs: Iterable[Output]) -> None:
        for output in outputs:
            if self._peer.send(output):
                if self._monitor and isinstance(output, Message):
                    self._monitor.sent(output)
            elif isinstance(output, Assignment):
                self._service.undelivered(output, time.monotonic())


def _connect(service: Service, name: str, settings: Settings) -> Peer:
    if service.wiring.is_broker:
        return Peer(BrokerLink(settings, service.drops), name, service.drops)
    link = PeerLink(settings, name, service.wiring, service.drops)
    if service.bell is not None:
        link.sockets.wake_on(service.bell)
    return Peer(link, name, service.drops)
