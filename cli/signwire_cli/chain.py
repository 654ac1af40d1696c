"""Runs the whole chain on this machine, and reports what it reads."""

import logging
import math
import os
import signal
import sys
import tempfile
import time
from collections import Counter, deque
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from msgspec.structs import asdict, replace

from signwire import downloads
from signwire.bus import BrokerLink
from signwire.errors import SignwireError
from signwire.messages import End, Speech, Status, Watch, Word
from signwire.packs.shelf import Shelf
from signwire.runner import Visitor
from signwire.service import Wiring
from signwire.settings import BROWSER, Settings
from signwire.store import Preferences, open_store
from signwire_cli.browser import open_page
from signwire_cli.supervisor import Supervisor
from signwire_gateway.listening import listen, page_address

# After a file's last frame, a chain this quiet has lost an `End` to a restart and is done.
_QUIET_S = 12.0
# How long a file waits for the page that is to show it.
_PAGE_S = 10.0
_TURN_S = 0.1
# Frames pass through the runtime folder, if that is in memory.
_MEMORY = "/dev/shm"
_REMEMBERED_WORDS = 1024
_SERVICES = ("broker", "gateway", "speech", "landmarks", "assembler", "censor")

_log = logging.getLogger(__name__)


def run_chain(settings: Settings, headless: bool, on_word: Callable[[Word], None]) -> None:
    """Returns when a file's last word is spoken, or when the user stops it."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        _check_early(settings)
        _reset_session(settings)
        if settings.runtime is None:
            within = _MEMORY if os.access(_MEMORY, os.W_OK) else None
            folder = stack.enter_context(tempfile.TemporaryDirectory("", "signwire-", within))
            settings = replace(settings, runtime=Path(folder))
        supervisor = stack.enter_context(Supervisor(settings))
        wiring = Wiring(subscribes=(Word, Speech, End, Status), hears={"gateway": (Watch,)})
        visitor = stack.enter_context(closing(Visitor(settings, [], wiring)))

        _start(supervisor, visitor, settings)
        shown = not headless and open_page(page_address(settings), settings)
        if settings.source != BROWSER:
            if shown:
                _wait_for_page(visitor)
            supervisor.start("capture", "capture")
        if sys.stderr.isatty() or not (headless or shown):
            _log.warning("The page is at %s. Ctrl-C stops.", page_address(settings))
        _follow(supervisor, visitor, settings, on_word)


def _start(supervisor: Supervisor, visitor: Visitor, settings: Settings) -> None:
    """Starts all but capture, and returns once they are ready."""
    starting = {name: name for name in _SERVICES}
    starting |= {f"classifier-{n + 1}": "classifier" for n in range(settings.classifiers)}
    for name, service in starting.items():
        supervisor.start(service, name)
    while starting:
        for message in visitor.receive(_TURN_S):
            if isinstance(message, Status) and message.ready:
                starting.pop(message.session, None)
        supervisor.check()


def _wait_for_page(visitor: Visitor) -> None:
    deadline = time.monotonic() + _PAGE_S
    while time.monotonic() < deadline:
        if any(isinstance(message, Watch) for message in visitor.receive(_TURN_S)):
            return


def _follow(
    supervisor: Supervisor, visitor: Visitor, settings: Settings, on_word: Callable[[Word], None]
) -> None:
    unfinished, quiet_since = {"speech", "censor"}, math.inf
    seen: deque[str] = deque(maxlen=_REMEMBERED_WORDS)
    while unfinished and time.monotonic() - quiet_since < _QUIET_S:
        for message in visitor.receive(_TURN_S):
            match message:
                case Word(typed=False) if message.id not in seen:
                    seen.append(message.id)
                    on_word(message)
                case Speech():
                    quiet_since = math.inf
                case End(reason="finished", session=settings.session):
                    unfinished.discard(message.stage)
        supervisor.check()
        if supervisor.has_finished("capture"):
            quiet_since = min(quiet_since, time.monotonic())


def _reset_session(settings: Settings) -> None:
    """An earlier run's pause, alphabet or half a word must not carry over into this one."""
    with closing(open_store(settings)) as store:
        usual = asdict(Preferences())
        del usual["vocabulary"]
        store.change_preferences(settings.session, usual)
        store.set_draft(settings.session, None)


def _check_early(settings: Settings) -> None:
    """Finds, once and before any process starts, the faults that several would each report."""
    if settings.source != BROWSER:
        from signwire_capture.sources import check_source

        check_source(settings.source)
    check_outlet(settings)
    Shelf(settings)
    BrokerLink(settings, Counter()).close()
    listen(settings).close()
    downloads.hand_networks(settings)
    downloads.piper_voice(settings)


def check_outlet(settings: Settings) -> None:
    if settings.video_out:
        if settings.source == BROWSER:
            raise SignwireError("--video-out needs a --source that is not the browser, such as 0")
        from signwire_censor.outlets import check_video_out

        check_video_out(settings.video_out, settings.source)
