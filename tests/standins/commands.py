"""The real `signwire` command, with a bus and a data folder of its own."""

import json
import os
import subprocess
import sys
import threading
from collections import Counter
from contextlib import contextmanager
from functools import partial

import psutil

from signwire import downloads
from tests.standins.bus import free_bus, until

# Looking at processes costs CPU, which they need to start.
eventually = partial(until, timeout_s=60, every_s=0.05)


class Command:
    def __init__(self, line, environment, folder):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            line, env=environment, cwd=folder, stdout=pipe, stderr=pipe, text=True
        )
        self.folder, self.out, self.err, self._parsed = folder, [], [], []
        self._readers = [
            threading.Thread(target=lines.extend, args=[map(str.rstrip, stream)], daemon=True)
            for lines, stream in [(self.out, self.process.stdout), (self.err, self.process.stderr)]
        ]
        for reader in self._readers:
            reader.start()

    def finish(self):
        """Its output ends only when every process that it started has ended too."""
        status = self.process.wait(120)
        eventually(lambda: not any(reader.is_alive() for reader in self._readers))
        return status

    def json(self):
        self._parsed += map(json.loads, self.out[len(self._parsed) :])
        return list(self._parsed)

    def services(self):
        children = {c: c.cmdline() for c in psutil.Process(self.process.pid).children()}
        return {line[-2]: child for child, line in children.items() if "serve" in line}

    def drops(self):
        latest = {m["session"]: m["drops"] for m in self.json() if m["topic"] == "status"}
        return sum(map(Counter, latest.values()), Counter())


class Commands:
    """Call it with a command's arguments to start one."""

    def __init__(self, settings, folder):
        self.folder, self.bus, self.started = folder, free_bus(), []
        self.page_port = int(self.bus.rpartition(":")[2]) + 3
        # Libraries that report home keep quiet when CI is set.
        unwanted = ("CI", "DISPLAY", "WAYLAND_DISPLAY")
        self._environment = {k: v for k, v in os.environ.items() if k not in unwanted}
        self._environment |= settings.variables()
        self._environment |= {"SIGNWIRE_BUS": self.bus, "SIGNWIRE_DATA": str(folder / "data")}
        del self._environment["SIGNWIRE_SOURCE"]  # So that `run` chooses its own default.

    def __call__(self, *arguments, under=(), python=sys.executable, **variables):
        line = [*map(str, [*under, python, "-m", "signwire_cli", *arguments])]
        self.started.append(Command(line, self._environment | variables, self.folder))
        return self.started[-1]


@contextmanager
def commands(settings, folder):
    downloads.hand_networks(settings)
    downloads.piper_voice(settings)
    signwire = Commands(settings, folder)
    try:
        yield signwire
    finally:
        for command in signwire.started:
            command.process.terminate()
        for command in signwire.started:
            command.finish()
