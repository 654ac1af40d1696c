"""The real `signwire` command, with real processes and sockets. The footage is rendered."""

import json
import os
import subprocess
import sys
import threading
from collections import Counter

import psutil
import pytest

from signwire import downloads
from signwire.hands.rendering import spell
from signwire.video.writing import write_video
from tests.standins.bus import free_bus, until
from tests.standins.cameras import mjpeg_camera


class Command:
    def __init__(self, line, environment, folder):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            line, env=environment, cwd=folder, stdout=pipe, stderr=pipe, text=True
        )
        self.out, self.err = [], []
        self._readers = [
            threading.Thread(target=lines.extend, args=[map(str.rstrip, stream)], daemon=True)
            for lines, stream in [(self.out, self.process.stdout), (self.err, self.process.stderr)]
        ]
        for reader in self._readers:
            reader.start()

    def finish(self):
        """Its output ends only when every process that it started has ended too."""
        status = self.process.wait(90)
        until(lambda: not any(reader.is_alive() for reader in self._readers), 15)
        return status

    def json(self):
        return [json.loads(line) for line in list(self.out)]

    def services(self):
        children = psutil.Process(self.process.pid).children()
        return {child.cmdline()[-2]: child for child in children if "serve" in child.cmdline()}

    def drops(self):
        latest = {m["session"]: Counter(m["drops"]) for m in self.json() if m["topic"] == "status"}
        return sum(latest.values(), Counter())


@pytest.fixture
def bus():
    return free_bus()


@pytest.fixture
def signwire(settings, bus, tmp_path):
    downloads.hand_networks(settings)
    downloads.piper_voice(settings)
    # Libraries that report home keep quiet when CI is set.
    environment = {k: v for k, v in os.environ.items() if k not in ("CI", "DISPLAY")}
    environment |= settings.variables() | {
        "SIGNWIRE_BUS": bus,
        "SIGNWIRE_DATA": str(tmp_path / "data"),
    }
    del environment["SIGNWIRE_SOURCE"]  # So that `run` chooses its own default.
    started = []

    def start(*arguments, under=(), python=sys.executable, **variables):
        line = [*map(str, [*under, python, "-m", "signwire_cli", *arguments])]
        started.append(Command(line, environment | variables, tmp_path))
        return started[-1]

    yield start
    for command in started:
        command.process.terminate()
    for command in started:
        command.finish()


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    path = tmp_path_factory.mktemp("clip") / "a dög.mp4"
    write_video(path, spell("dog", letters_per_s=3), 30)
    return path


@pytest.fixture(scope="session")
def camera():
    """A network camera on loopback, on which a hand spells "dog" again and again."""
    with mjpeg_camera(list(spell("dog", fps=15, letters_per_s=2.5)), 15) as server:
        yield server.url
