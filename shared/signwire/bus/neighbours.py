"""The sockets between the services that see pixels. They share one host, and need no broker."""

import zlib

import zmq

from signwire import messages
from signwire.bus.sockets import Options, Socket, Sockets, offer, subscriptions
from signwire.messages import MAX_SIDE_PX, Frame, Message
from signwire.service import Edge, Wiring
from signwire.settings import Settings

_MAX_FRAME_BYTES = MAX_SIDE_PX**2 * 3 + 1024
# A camera's frames are megabytes each. A gateway's are small, but are those of many sessions.
_QUEUED: dict[Edge, int] = {"capture": 8, "gateway": 128, "landmarks": 256, "censor": 64}


class Neighbours:
    def __init__(self, settings: Settings, wiring: Wiring, sockets: Sockets) -> None:
        self._wiring, self._sockets = wiring, sockets
        self._awaited = set(map(_greeting, wiring.awaits))
        self._publisher: Socket | None = None
        for edge, kinds in wiring.hears.items():
            heard = sockets.open(zmq.SUB, *_endpoint(settings, edge))
            for topic in map(messages.prefix, kinds):
                heard.subscribe(topic)
            if wiring.edge:
                heard.subscribe(_greeting(wiring.edge))
        if wiring.edge:
            self._publisher = sockets.open(zmq.XPUB, *_endpoint(settings, wiring.edge), bind=True)

    @property
    def ready(self) -> bool:
        return not self._awaited

    def send(self, message: Message) -> None:
        if self._publisher and type(message) in self._wiring.shares:
            offer(self._publisher, messages.encode(message))

    def read(self, socket: Socket) -> list[Message]:
        if socket is self._publisher:
            self._awaited -= {topic for topic, wanted in subscriptions(socket) if wanted}
            return []
        arrived = self._sockets.read(socket, sheds=False)
        return self._without_stale_frames(arrived) if self._wiring.skips_frames else arrived

    def _without_stale_frames(self, arrived: list[Message]) -> list[Message]:
        newest = {m.session: m for m in arrived if isinstance(m, Frame)}
        kept = [m for m in arrived if not isinstance(m, Frame) or m is newest[m.session]]
        if stale := len(arrived) - len(kept):
            self._sockets.drops["stale"] += stale
        return kept


def _endpoint(settings: Settings, edge: Edge) -> tuple[str, Options]:
    """A socket file in a private folder, so that no other user or host can see the pictures."""
    name = f"{zlib.crc32(settings.session.encode()):08x}.{edge}"
    return f"ipc://{settings.runtime_folder()}/{name}", {
        zmq.SNDHWM: _QUEUED[edge],
        zmq.RCVHWM: _QUEUED[edge],
        zmq.MAXMSGSIZE: _MAX_FRAME_BYTES,
    }


def _greeting(edge: Edge) -> bytes:
    """A subscription that matches nothing, and tells a publisher who is listening."""
    return f"#{edge}".encode()
