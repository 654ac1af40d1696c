import select
import time

import pytest

from signwire.messages import End, Frame
from signwire.settings import Settings
from signwire_capture.service import build

PATIENCE_S = 20


class Driver:
    """Ticks a capture service as the runner does, on a clock that a test can put forward."""

    def __init__(self, source, runtime):
        self.service = build(Settings(source=str(source), session="desk", runtime=runtime))
        self.skew_s = 0
        self.messages = []

    @property
    def frames(self):
        return [message for message in self.messages if isinstance(message, Frame)]

    @property
    def ends(self):
        return [message for message in self.messages if isinstance(message, End)]

    def tick(self, wait_s=None):
        wait_s = self.service.idle_s if wait_s is None else wait_s
        select.select([self.service.bell], [], [], wait_s)
        for message in self.service.tick(time.monotonic() + self.skew_s):
            self.messages.append(message)

    def until(self, condition, *, hurry=False):
        """In a hurry, each tick takes a minute of the service's time."""
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            assert time.monotonic() < deadline
            self.skew_s += 60 * hurry
            self.tick(0.001 if hurry or not self.messages else None)

    def finish(self):
        self.until(lambda: self.service.finished)

    def next_frame(self, *, hurry=False):
        count = len(self.frames)
        self.until(lambda: len(self.frames) > count, hurry=hurry)
        return self.frames[-1]


@pytest.fixture
def capture(monkeypatch, tmp_path):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    drivers = []

    def start(source):
        drivers.append(Driver(source, tmp_path / "runtime"))
        return drivers[-1]

    yield start
    for driver in drivers:
        driver.service.close()
