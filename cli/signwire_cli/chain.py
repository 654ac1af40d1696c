"""Runs the whole chain on this machine, and reports what it reads."""

import logging
import math
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from msgspec.structs import replace

from signwire import downloads
from signwire.bus import BrokerLink
from signwire.messages import Draft, End, Hands, Message, Pause, Speech, State, Status, Word, prefix
from signwire.packs.pack import load_pack
from signwire.runner import Visitor
from signwire.settings import Settings
from signwire_capture.sources import check_source
from signwire_cli.supervisor import Supervisor

# After a file's last frame, a chain this quiet has lost its `End` to a restart and is done.
_QUIET_S = 10.0
_TURN_S = 0.1
_REPORTED: list[type[Message]] = [Word, Speech, End]
_PREVIEWED: list[type[Message]] = [Hands, Draft, State]

_log = logging.getLogger(__name__)


def run_chain(settings: Settings, headless: bool, on_word: Callable[[Word], None]) -> None:
    """Returns when a file's last word is spoken, or when the user stops it."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        _check_early(settings)
        if settings.runtime is None:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="signwire-"))
            settings = replace(settings, runtime=Path(folder))
        supervisor = stack.enter_context(Supervisor(settings))
        starting = {name: name for name in ("broker", "landmarks", "assembler", "speech")}
        starting |= {f"classifier-{n + 1}": "classifier" for n in range(settings.classifiers)}
        for name, service in starting.items():
            supervisor.start(service, name)

        preview = None
        if not headless:
            from signwire_cli.preview import open_preview

            if preview := open_preview(settings.source):
                stack.enter_context(closing(preview))
        kinds = _REPORTED + _PREVIEWED if preview else _REPORTED
        topics = [*(prefix(kind, settings.session) for kind in kinds), prefix(Status)]
        visitor = stack.enter_context(closing(Visitor(settings, topics, frames=bool(preview))))

        quiet_since = math.inf
        while time.monotonic() - quiet_since < _QUIET_S:
            for message in visitor.receive(_TURN_S):
                match message:
                    case Status(ready=True) if starting.pop(message.session, None) and not starting:
                        # Last, so that not one frame of a file is played to nobody.
                        supervisor.start("capture", "capture")
                        if sys.stderr.isatty():
                            _log.warning("Reading. Ctrl-C stops.")
                    case Word():
                        on_word(message)
                    case Speech():
                        quiet_since = math.inf
                    case End(stage="speech", reason="finished"):
                        return
                if preview:
                    preview.update(message)
            if preview and (pause := preview.show()) is not None:
                visitor.send(Pause(session=settings.session, paused=pause))
            supervisor.check()
            if supervisor.has_finished("capture"):
                quiet_since = min(quiet_since, time.monotonic())


def _check_early(settings: Settings) -> None:
    """Finds, once and before any process starts, the faults that several would each report."""
    check_source(settings.source)
    load_pack(settings.alphabet)
    BrokerLink(settings, Counter()).close()
    downloads.hand_networks(settings)
    downloads.piper_voice(settings)
