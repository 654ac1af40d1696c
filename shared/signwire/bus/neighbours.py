"""The sockets between the services that see pixels. They share one host, and need no broker."""

import time
import zlib
from pathlib import Path

import zmq

from signwire import messages
from signwire.bus.slots import SlotReader, SlotWriter
from signwire.bus.sockets import Options, Socket, Sockets, offer, subscriptions
from signwire.messages import MAX_SIDE_PX, Frame, Message
from signwire.service import Edge, Wiring
from signwire.settings import Settings

_MAX_FRAME_BYTES = MAX_SIDE_PX**2 * 3 + 1024
# A camera's frames may be megabytes each. A gateway's are small, but are those of many sessions.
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
        self._reader = SlotReader(settings.runtime_folder()) if wiring.hears else None
        self._writer = None
        if wiring.lends_frames_s:
            self._writer = SlotWriter(runtime_path(settings, "slot"), wiring.lends_frames_s)

    @property
    def ready(self) -> bool:
        return not self._awaited

    def send(self, message: Message) -> None:
        if self._publisher and type(message) in self._wiring.shares:
            if self._writer and isinstance(message, Frame):
                message = self._writer.store(message, time.monotonic())
            offer(self._publisher, messages.encode(message))

    def read(self, socket: Socket) -> list[Message]:
        if socket is self._publisher:
            self._awaited -= {topic for topic, wanted in subscriptions(socket) if wanted}
            return []
        arrived = self._sockets.read(socket, sheds=False)
        if self._wiring.skips_frames:
            arrived = self._without_stale_frames(arrived)
        reader = self._reader
        return [reader.attach(m) if reader and isinstance(m, Frame) else m for m in arrived]

    def close(self) -> None:
        if self._writer:
            self._writer.close()

    def _without_stale_frames(self, arrived: list[Message]) -> list[Message]:
        newest = {m.session: m for m in arrived if isinstance(m, Frame)}
        kept = [m for m in arrived if not isinstance(m, Frame) or m is newest[m.session]]
        if stale := len(arrived) - len(kept):
            self._sockets.drops["stale"] += stale
        return kept


def runtime_path(settings: Settings, suffix: str) -> Path:
    """A file in a private folder, so that no other user or host can see the pictures."""
    return settings.runtime_folder() / f"{zlib.crc32(settings.session.encode()):08x}.{suffix}"


def _endpoint(settings: Settings, edge: Edge) -> tuple[str, Options]:
    return f"ipc://{runtime_path(settings, edge)}", {
        zmq.SNDHWM: _QUEUED[edge],
        zmq.RCVHWM: _QUEUED[edge],
        zmq.MAXMSGSIZE: _MAX_FRAME_BYTES,
    }


def _greeting(edge: Edge) -> bytes:
    """A subscription that matches nothing, and tells a publisher who is listening."""
    return f"#{edge}".encode()
