"""Starts services as processes, restarts those that die, and leaves none behind."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from typing import Self

from msgspec.structs import replace

from signwire.errors import USER_ERROR_STATUS, SignwireError
from signwire.settings import Settings, variable

# A service that dies more often than this is broken, and restarting it would only hide that.
_RESTARTS, _RESTART_WINDOW_S = 5, 60.0
_GRACE_S = 2.0

_log = logging.getLogger(__name__)


class _Child:
    def __init__(self, service: str, settings: Settings) -> None:
        self._service, self._settings = service, settings
        self._deaths: deque[float] = deque(maxlen=_RESTARTS + 1)
        self.process = self._spawn()

    def _spawn(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "signwire_cli", "serve", self._service, "--supervised"],
            # They could not all listen at one address.
            env=os.environ | self._settings.variables() | {variable("monitor"): ""},
            stdin=subprocess.PIPE,  # Never written to: see `die_with_supervisor`.
            stdout=subprocess.DEVNULL,
            process_group=0,  # Ctrl-C reaches the supervisor alone.
        )

    def revive(self) -> None:
        status, name = self.process.poll(), self._settings.instance
        if status is None or status == os.EX_OK:
            return
        if status == USER_ERROR_STATUS:
            sys.exit(status)  # It has said why.
        self._deaths.append(time.monotonic())
        if len(self._deaths) > _RESTARTS and self._deaths[-1] - self._deaths[0] < _RESTART_WINDOW_S:
            raise SignwireError(f"{name} died {len(self._deaths)} times in a minute")
        _log.warning("%s died with status %d, and is restarting", name, status)
        self.process.communicate()
        self.process = self._spawn()


class Supervisor:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._children: dict[str, _Child] = {}

    def start(self, service: str, name: str) -> None:
        self._children[name] = _Child(service, replace(self._settings, instance=name))

    def check(self) -> None:
        for child in self._children.values():
            child.revive()

    def has_finished(self, name: str) -> bool:
        return name in self._children and self._children[name].process.poll() == os.EX_OK

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        processes = [child.process for child in self._children.values()]
        for process in processes:
            process.terminate()
        deadline = time.monotonic() + _GRACE_S
        for process in processes:
            try:
                process.communicate(timeout=max(0, deadline - time.monotonic()))
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()


def die_with_supervisor() -> None:
    """Called in a child. Its standard input closes when the supervisor dies, even by kill -9."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(_GRACE_S)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
