"""A batch's job that does as each item says, so that a test can steer the workers."""

import os
import signal
import time
from pathlib import Path

from signwire.errors import SignwireError

PATIENCE_S = 30


class Chores:
    """The batch's own process holds its first item until a worker has begun one, if it `waits`."""

    def __init__(self, folder, batch_pid, waits=True):
        self._folder, self._waits = Path(folder), waits
        self._in_worker = os.getpid() != batch_pid

    def __call__(self, item, progress):
        if self._in_worker:
            (self._folder / "begun").touch()
        elif self._waits:
            wait_until((self._folder / "begun").exists, lambda: progress(0.01))
        if item == "fail":
            raise SignwireError("It is bad")
        if item == "surprise":
            raise IndexError("out of range")
        if item == "crash":
            crash(item)
        if item == "linger":
            from signwire.video.drafts import draft_of  # It is slow to import.

            with draft_of(self._folder / f"{os.getpid()}.mp4") as draft:
                draft.touch()
                wait_until(lambda: False)
        return item, os.getpid()


def wait_until(condition, meanwhile=lambda: None):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        meanwhile()
        time.sleep(0.01)


def hang(_):
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
    time.sleep(PATIENCE_S)


def crash(_):
    os.kill(os.getpid(), signal.SIGKILL)
