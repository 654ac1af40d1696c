"""One process's sockets, and the reading and writing that all its links share."""

import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

import zmq
from msgspec.structs import replace

from signwire import messages
from signwire.errors import SignwireError
from signwire.messages import KINDS, LATE_S, MalformedError, Message, Word
from signwire.service import Output

Socket = zmq.Socket[bytes]
Options = Mapping[int, int | bytes]
Parts = list[bytes | memoryview]

_USUAL: Options = {
    # A `hands` message with eight full windows is 350 kB. Nothing else but frames comes near.
    zmq.MAXMSGSIZE: 1 << 20,
    zmq.SNDHWM: 1000,
    zmq.RCVHWM: 1000,
    zmq.LINGER: 500,
    zmq.RECONNECT_IVL: 50,
}
# So that one flooded socket cannot keep a service from its other sockets and its heartbeat.
_MESSAGES_A_TURN = 200
# A socket that has not been emptied for this long holds work that is too old to be worth doing.
_BEHIND_S = 0.5
_SHED_A_TURN = 20_000
# What a process reads for this long after it was frozen has been waiting all that time.
_WAKING_S = 0.1
_PERISHABLE = tuple(messages.prefix(kind) for kind in KINDS.values() if kind.perishable)
# As plain numbers, since arithmetic on pyzmq's flags costs more than a send.
_NOW, _MORE = int(zmq.NOBLOCK), int(zmq.NOBLOCK | zmq.SNDMORE)


class Sockets:
    """It is not thread-safe."""

    def __init__(self, drops: Counter[str]) -> None:
        self.drops = drops
        self._context: zmq.Context[Socket] = zmq.Context()
        self._poller = zmq.Poller()
        self._behind_since: dict[Socket, float] = {}
        self._waking_until = 0.0

    def open(self, kind: int, address: str, *options: Options, bind: bool = False) -> Socket:
        socket = self._context.socket(kind)
        for each in (_USUAL, *options):
            for option, value in each.items():
                socket.set(option, value)
        try:
            socket.bind(address) if bind else socket.connect(address)
        except zmq.ZMQError as error:
            self.close()
            flag = "--runtime" if address.startswith("ipc:") else "--bus"
            raise SignwireError(
                f"Cannot use {address}: {zmq.strerror(error.errno or 0)}. Choose another {flag}."
            ) from error
        self._poller.register(socket, zmq.POLLIN)
        return socket

    def discard(self, socket: Socket) -> None:
        self._poller.unregister(socket)
        self._behind_since.pop(socket, None)
        socket.close(linger=0)

    def wake_on(self, descriptor: int) -> None:
        """Makes `wait` return whenever this file can be read."""
        self._poller.register(descriptor, zmq.POLLIN)

    def wait(self, timeout_s: float) -> list[Socket]:
        began = time.monotonic()
        ready = self._poller.poll(round(timeout_s * 1000))
        if (now := time.monotonic()) - began - timeout_s > LATE_S:
            self._waking_until = now + _WAKING_S
        return [socket for socket, _ in ready if isinstance(socket, zmq.Socket)]

    def read(self, socket: Socket, *, sheds: bool = True) -> list[Message]:
        """A turn's messages. If it `sheds` and has fallen behind, it drops all that perishes."""
        routed = socket.type == zmq.ROUTER
        arrivals: list[Parts] = []
        for parts in waiting(socket):
            arrivals += _pairs(parts[routed:])
            if len(arrivals) >= _MESSAGES_A_TURN:
                break
        else:
            self._behind_since.pop(socket, None)
            return self._decode(arrivals)
        now = time.monotonic()
        if not sheds or now - self._behind_since.setdefault(socket, now) < _BEHIND_S:
            return self._decode(arrivals)
        del self._behind_since[socket]
        for parts in islice(waiting(socket), _SHED_A_TURN):
            for pair in _pairs(parts[routed:]):
                if bytes(pair[0]).startswith(_PERISHABLE):
                    self.drops["stale"] += 1
                else:
                    arrivals.append(pair)
        return self._decode(arrivals)

    def close(self) -> None:
        self._context.destroy()

    def _decode(self, arrivals: Iterable[Parts]) -> list[Message]:
        decoded = []
        for pair in arrivals:
            try:
                decoded.append(messages.decode(pair))
            except MalformedError:
                self.drops["malformed"] += 1
        if time.monotonic() < self._waking_until:
            return [replace(m, late=True) if isinstance(m, Word) else m for m in decoded]
        return decoded


class Link(ABC):
    """How one process is joined to the bus."""

    def __init__(self, drops: Counter[str]) -> None:
        self.sockets = Sockets(drops)

    @property
    @abstractmethod
    def ready(self) -> bool:
        """Whether what is sent from now on will arrive."""

    @abstractmethod
    def send(self, output: Output) -> bool:
        """Never waits: what a full queue cannot take is dropped. False if a replica has gone."""

    @abstractmethod
    def receive(self, timeout_s: float) -> list[Message]:
        """Waits for messages, and returns those that have come, if any."""

    def leave(self) -> bool:
        """Asks for no more work. True if some may already be on its way."""
        return False

    def close(self) -> None:
        self.sockets.close()


def waiting(socket: Socket) -> Iterator[Parts]:
    while True:
        try:
            part = socket.recv(_NOW, copy=False)
        except zmq.Again:
            return
        parts: Parts = [part.buffer]
        while part.more:
            part = socket.recv(_NOW, copy=False)
            parts.append(part.buffer)
        yield parts


def subscriptions(publisher: Socket) -> Iterator[tuple[bytes, bool]]:
    """Each topic that has gained its first subscriber, or lost its last, since the last call."""
    for first, *_ in islice(waiting(publisher), _MESSAGES_A_TURN):
        yield bytes(first[1:]), first[:1] == b"\x01"


def offer(socket: Socket, parts: Sequence[bytes]) -> bool:
    """Sends without waiting. False if the queue is full."""
    try:
        for part in parts[:-1]:
            socket.send(part, _MORE)
        socket.send(parts[-1], _NOW, copy=False)
    except zmq.Again:
        return False
    return True


def _pairs(parts: Parts) -> list[Parts]:
    """On the replicas' port, several messages travel as one."""
    return [parts[index : index + 2] for index in range(0, len(parts), 2)]
