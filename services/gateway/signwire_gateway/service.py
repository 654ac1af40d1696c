"""The runner's side of the gateway. The web server has a thread of its own, and meets it here."""

import asyncio
import socket
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import uvicorn

from signwire import messages as m
from signwire.packs.shelf import Shelf
from signwire.service import Output, Service, Vitals, Wiring
from signwire.settings import Settings
from signwire.store import open_store
from signwire.store.outbox import Outbox
from signwire_gateway.access import Access
from signwire_gateway.app import make_app
from signwire_gateway.context import Context
from signwire_gateway.drawings import Drawings
from signwire_gateway.hub import Hub
from signwire_gateway.limits import LIMITS
from signwire_gateway.listening import listen, tls_context
from signwire_gateway.teaching import Teacher
from signwire_gateway.transcripts import Transcripts

# A client that has not answered a ping for this long is gone, and gives up its place.
_PING_S = 10.0
_HOUSEKEEPING_S = 1.0
_STUCK_S = 5.0
# Each call to the store waits in one. These carry 200 pages through a store that takes 0.3 s.
_THREADS = 32


class Gateway(Service):
    wiring = Wiring(
        subscribes=(
            m.Draft,
            m.Word,
            m.Revision,
            m.Erased,
            m.Sound,
            m.Speech,
            m.Cover,
            m.State,
            m.End,
        ),
        edge="gateway",
        shares=(m.Frame, m.Tracked, m.End, m.Watch),
        hears={"censor": (m.Video,)},
    )
    idle_s = _HOUSEKEEPING_S

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._outgoing: deque[Output] = deque()
        self._bell, self._rope = socket.socketpair()
        self._bell.setblocking(False)
        self._rope.setblocking(False)
        self.bell = self._bell.fileno()

        store, hub = open_store(settings), Hub(self._send, settings.max_sessions, self.drops)
        self._store, self._outbox = store, Outbox(self.drops)
        shelf, transcripts = Shelf(settings), Transcripts(store, self._outbox, hub)
        teacher = Teacher(settings, shelf, store, hub)
        context = Context(
            settings, Access(settings), shelf, store, hub, transcripts, Drawings(), teacher
        )
        self._hub, self._loop = hub, asyncio.new_event_loop()
        self._loop.set_default_executor(ThreadPoolExecutor(_THREADS))
        serving = _Server(_config(context), hub).serve([listen(settings)])
        self._thread = threading.Thread(
            target=self._loop.run_until_complete, args=[serving], daemon=True
        )
        self._thread.start()

    def handle_all(self, messages: Sequence[m.Message], now: float) -> tuple[()]:
        self._loop.call_soon_threadsafe(self._hub.deliver, messages)
        return ()

    def tick(self, now: float) -> Iterator[Output]:
        if not self._thread.is_alive():
            raise RuntimeError("The web server has stopped")
        with suppress(BlockingIOError):
            self._bell.recv(4096)
        while self._outgoing:
            yield self._outgoing.popleft()

    def vitals(self) -> Vitals:
        return Vitals(
            working=time.monotonic() - self._hub.kept_house_at < _STUCK_S,
            queues={"outbox": self._outbox.depth},
            sessions=self._hub.sessions,
            store_up=self._store.answers() and not self._outbox.failing,
        )

    def close(self) -> None:
        self._outbox.close()

    def _send(self, output: Output) -> None:
        self._outgoing.append(output)
        with suppress(BlockingIOError):
            self._rope.send(b"!")


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, hub: Hub) -> None:
        super().__init__(config)
        self._hub = hub

    async def main_loop(self) -> None:
        """uvicorn's own wakes ten times a second, to see whether it should exit."""
        while not await self.on_tick(0):
            await asyncio.sleep(_HOUSEKEEPING_S)
            self._hub.keep_house()


def _config(context: Context) -> uvicorn.Config:
    tls = tls_context(context.settings)
    return uvicorn.Config(
        make_app(context),
        interface="asgi3",
        lifespan="off",
        ws="websockets-sansio",
        ws_max_size=LIMITS.frame_bytes,
        ws_per_message_deflate=False,
        ws_ping_interval=_PING_S,
        ws_ping_timeout=_PING_S,
        ssl_context_factory=(lambda *_: tls) if tls else None,
        # An address may hold a token, so none is logged.
        log_config=None,
        log_level="error",
        access_log=False,
        proxy_headers=False,
        server_header=False,
    )


def build(settings: Settings) -> Gateway:
    return Gateway(settings)
