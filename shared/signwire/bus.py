"""The only module that touches ZeroMQ. It moves typed messages, and counts those that it drops."""

import re
import time
import zlib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import zmq

from signwire import messages
from signwire.errors import SignwireError
from signwire.messages import MAX_SIDE_PX, Frame, MalformedError, Message, Request, Status
from signwire.service import Assignment, Edge, Interest, Output, Wiring
from signwire.settings import Settings

# A `hands` message with eight full windows is 350 kB. Nothing else but frames comes near.
_MAX_MESSAGE_BYTES = 1 << 20
_MAX_FRAME_BYTES = MAX_SIDE_PX**2 * 3 + 1024
_QUEUED_MESSAGES = 1000
# A camera's frames are megabytes each. A gateway's are small, but are those of many sessions.
_QUEUED_ON_HOST: dict[Edge, int] = {"capture": 8, "gateway": 128, "landmarks": 256, "censor": 64}
# So that one flooded socket cannot keep a service from its other sockets and its heartbeat.
_MESSAGES_A_TURN = 200
_RECONNECT_MS = 50
_LINGER_MS = 500
# A replica asks again this often, so that a restarted broker learns of it.
_REQUEST_EVERY_S = 0.5

_Socket = zmq.Socket[bytes]
_Options = dict[int, int | bytes]


@dataclass(frozen=True)
class Addresses:
    subscribe: str
    publish: str
    work: str

    @classmethod
    def of(cls, settings: Settings) -> Self:
        match = re.fullmatch(r"(tcp://[^/\s]+):(\d{1,5})", settings.bus)
        if not match or not 0 < int(match[2]) <= 65533:
            raise SignwireError(f"The bus {settings.bus!r} is not like tcp://127.0.0.1:7470")
        return cls(*(f"{match[1]}:{int(match[2]) + step}" for step in range(3)))


def _edge_address(settings: Settings, edge: Edge) -> str:
    """A socket file in a private folder, so that no other user or host can see the pictures."""
    return f"ipc://{settings.runtime_folder()}/{zlib.crc32(settings.session.encode()):08x}.{edge}"


def _greeting(edge: Edge) -> bytes:
    """A subscription that matches nothing, and tells a publisher who is listening."""
    return f"#{edge}".encode()


class Link(ABC):
    """One process's sockets. It is not thread-safe."""

    def __init__(self, drops: Counter[str]) -> None:
        self._drops = drops
        self._context: zmq.Context[_Socket] = zmq.Context()
        self._poller = zmq.Poller()
        self._sockets: list[_Socket] = []

    @property
    @abstractmethod
    def ready(self) -> bool:
        """Whether what is sent from now on will arrive."""

    @abstractmethod
    def send(self, output: Output) -> None:
        """Never waits: what a full queue cannot take is dropped."""

    def receive(self, timeout_s: float) -> list[Message]:
        """Waits for messages, and returns those that have come, if any."""
        ready = self._poller.poll(round(timeout_s * 1000))
        sockets = [socket for socket, _ in ready if isinstance(socket, zmq.Socket)]
        return [message for socket in sockets for message in self._read(socket)]

    def wake_on(self, descriptor: int) -> None:
        """Makes `receive` return whenever this file can be read."""
        self._poller.register(descriptor, zmq.POLLIN)

    def close(self) -> None:
        self._context.destroy()

    def _read(self, socket: _Socket) -> list[Message]:
        return self._decode(_waiting(socket))

    def _decode(self, arrivals: Iterator[list[bytes]]) -> list[Message]:
        decoded = []
        for parts in arrivals:
            try:
                decoded.append(messages.decode(parts))
            except MalformedError:
                self._drops["malformed"] += 1
        return decoded

    def _open(
        self, kind: int, address: str, *, bind: bool = False, options: _Options | None = None
    ) -> _Socket:
        carries_frames = address.startswith("ipc:")
        socket = self._context.socket(kind)
        self._sockets.append(socket)
        socket.hwm = _QUEUED_MESSAGES
        socket.maxmsgsize = _MAX_FRAME_BYTES if carries_frames else _MAX_MESSAGE_BYTES
        socket.linger = _LINGER_MS
        socket.reconnect_ivl = _RECONNECT_MS
        for option, value in (options or {}).items():
            socket.set(option, value)
        try:
            socket.bind(address) if bind else socket.connect(address)
        except zmq.ZMQError as error:
            self.close()
            raise SignwireError(
                f"Cannot use {address}: {zmq.strerror(error.errno or 0)}. "
                + ("Choose another --runtime." if carries_frames else "Choose another --bus.")
            ) from error
        self._poller.register(socket, zmq.POLLIN)
        return socket


class PeerLink(Link):
    """The link of any process but the broker.

    It shakes hands by publishing a `Status` and hearing it come back. That subscription is made
    last, so the echo proves that all the others are in place too.
    """

    def __init__(
        self, settings: Settings, name: str, wiring: Wiring, drops: Counter[str], *topics: bytes
    ) -> None:
        addresses = Addresses.of(settings)
        super().__init__(drops)
        self._name = name
        self._wiring = wiring
        self._awaited = {b"echo", *map(_greeting, wiring.awaits)}
        self._publisher = self._open(zmq.XPUB, addresses.publish)
        self._subscriber = self._open(zmq.SUB, addresses.subscribe)
        for topic in (*topics, *map(messages.prefix, wiring.subscribes)):
            self._subscriber.subscribe(topic)
        self._subscriber.subscribe(messages.prefix(Status, name))
        self._work = self._neighbours = None
        if wiring.works_as:
            identity: _Options = {zmq.ROUTING_ID: name.encode(), zmq.IMMEDIATE: 1}
            self._work = self._open(zmq.DEALER, addresses.work, options=identity)
            self._request = Request(session=name, role=wiring.works_as)
            self._next_request = 0.0
            self._awaited.add(b"work")
        for edge, kinds in wiring.hears.items():
            heard = self._open(zmq.SUB, _edge_address(settings, edge), options=_queue_of(edge))
            for topic in map(messages.prefix, kinds):
                heard.subscribe(topic)
            if wiring.edge:
                heard.subscribe(_greeting(wiring.edge))
        if edge_name := wiring.edge:
            address, queue = _edge_address(settings, edge_name), _queue_of(edge_name)
            self._neighbours = self._open(zmq.XPUB, address, bind=True, options=queue)

    @property
    def ready(self) -> bool:
        return not self._awaited

    def send(self, output: Output) -> None:
        assert not isinstance(output, Assignment), "only the broker deals work"
        if isinstance(output, Interest):
            change = zmq.SUBSCRIBE if output.wanted else zmq.UNSUBSCRIBE
            self._subscriber.set(change, messages.prefix(output.kind, output.session))
            return
        parts = messages.encode(output)
        if self._neighbours and type(output) in self._wiring.shares:
            self._neighbours.send_multipart(parts, copy=False)
        if not output.stays_on_host:
            self._publisher.send_multipart(parts, copy=False)

    def receive(self, timeout_s: float) -> list[Message]:
        now = time.monotonic()
        due = self._work and now >= self._next_request
        if self._work and due and _offer(self._work, messages.encode(self._request)):
            self._next_request = now + _REQUEST_EVERY_S
            self._awaited.discard(b"work")
        return super().receive(timeout_s)

    def _read(self, socket: _Socket) -> list[Message]:
        if socket is self._publisher or socket is self._neighbours:
            subscriptions = {parts[0][1:] for parts in _waiting(socket) if parts[0][:1] == b"\x01"}
            if socket is self._neighbours:
                self._awaited -= subscriptions
            return []
        arrived = super()._read(socket)
        if socket is self._work:
            if self._request.role == "classifier":
                self._next_request = 0.0  # It gets one message for each request.
            return arrived
        if socket is not self._subscriber:
            return self._without_stale_frames(arrived) if self._wiring.skips_frames else arrived
        others = [m for m in arrived if not (isinstance(m, Status) and m.session == self._name)]
        if len(others) < len(arrived):
            self._awaited.discard(b"echo")
        return others

    def _without_stale_frames(self, arrived: list[Message]) -> list[Message]:
        newest = {m.session: m for m in arrived if isinstance(m, Frame)}
        kept = [m for m in arrived if not isinstance(m, Frame) or m is newest[m.session]]
        if stale := len(arrived) - len(kept):
            self._drops["stale"] += stale
        return kept


class BrokerLink(Link):
    def __init__(self, settings: Settings, drops: Counter[str]) -> None:
        addresses = Addresses.of(settings)
        super().__init__(drops)
        self._subscribers = self._open(zmq.XPUB, addresses.subscribe, bind=True)
        publishers = self._open(zmq.XSUB, addresses.publish, bind=True)
        publishers.send(b"\x01")  # It routes by content, so it subscribes to everything.
        routing: _Options = {zmq.ROUTER_HANDOVER: 1, zmq.ROUTER_MANDATORY: 1}
        self._replicas = self._open(zmq.ROUTER, addresses.work, bind=True, options=routing)

    @property
    def ready(self) -> bool:
        return True

    def send(self, output: Output) -> None:
        assert not isinstance(output, Interest), "the broker hears everything"
        if isinstance(output, Message):
            self._subscribers.send_multipart(messages.encode(output))
        elif not _offer(
            self._replicas, [output.replica.encode(), *messages.encode(output.message)]
        ):
            self._drops["replica unreachable"] += 1

    def _read(self, socket: _Socket) -> list[Message]:
        if socket is self._subscribers:
            list(_waiting(socket))  # Subscriptions, which the socket has already applied.
            return []
        if socket is self._replicas:
            return self._decode(parts[1:] for parts in _waiting(socket))
        return super()._read(socket)


def _queue_of(edge: Edge) -> _Options:
    return dict.fromkeys([zmq.SNDHWM, zmq.RCVHWM], _QUEUED_ON_HOST[edge])


def _waiting(socket: _Socket) -> Iterator[list[bytes]]:
    for _ in range(_MESSAGES_A_TURN):
        try:
            yield socket.recv_multipart(zmq.NOBLOCK)
        except zmq.Again:
            return


def _offer(socket: _Socket, parts: list[bytes]) -> bool:
    """Sends without waiting. False if the peer is absent or full."""
    try:
        socket.send_multipart(parts, zmq.NOBLOCK)
    except zmq.ZMQError as error:
        if error.errno not in (zmq.EAGAIN, zmq.EHOSTUNREACH):
            raise
        return False
    return True
