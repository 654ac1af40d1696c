"""Another process that does a job for a command. Both ends of its pipes are here.

It is started afresh and not forked, since the networks' threads would not survive a fork.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, Generic, NoReturn, TypeAlias, TypeVar, cast

from signwire.errors import SignwireError

Item = TypeVar("Item")
Result = TypeVar("Result")
Job: TypeAlias = Callable[[Item, Callable[[float], object]], Result]
"""Is given an item, and something to tell how much of it is done, from 0 to 1."""

# As often as a progress bar is drawn.
_REPORT_GAP_S = 0.1
# Time to leave the frame in hand and remove a half-written file.
_GRACE_S = 5.0
_BROKEN_PIPE = (OSError, EOFError, ValueError, pickle.UnpicklingError)


class WorkerDiedError(Exception):
    pass


def attempt(
    job: Job[Item, Result], item: Item, progress: Callable[[float], object]
) -> Result | SignwireError:
    try:
        return job(item, progress)
    except SignwireError as error:
        return SignwireError(str(error))  # Without its traceback, which holds the pixels.
    except Exception as error:  # noqa: BLE001 - It is reported, and must not stop the other items.
        return SignwireError(f"Failed on {item}: {error!r}")


class Worker(Generic[Item, Result]):
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            process_group=0,  # Ctrl-C reaches the command alone.
        )
        self._orders = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)

    def prepare(self, make_job: Callable[[], Job[Item, Result]]) -> None:
        self._ask(make_job, lambda _: None)

    def attempt(self, item: Item, progress: Callable[[float], object]) -> Result | SignwireError:
        return cast("Result | SignwireError", self._ask(item, progress))

    def stop(self) -> None:
        self._process.terminate()

    def close(self, patience_s: float = _GRACE_S) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(patience_s)
        self._process.kill()
        # One that is stuck in a driver outlives even that, and is not waited for.
        with suppress(subprocess.TimeoutExpired, BrokenPipeError):
            self._process.wait(_GRACE_S)
            self._replies.close()
            self._orders.close()

    def _ask(self, order: object, progress: Callable[[float], object]) -> object:
        try:
            _send(self._orders, order)
            while True:
                finished, value = pickle.load(self._replies)
                if finished:
                    return value
                progress(value)
        except _BROKEN_PIPE as error:
            raise WorkerDiedError from error


def serve() -> NoReturn:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not be taken for a reply.
    items: queue.SimpleQueue[Any] = queue.SimpleQueue()
    reported_s = 0.0

    def report(share: float) -> None:
        nonlocal reported_s
        if time.monotonic() - reported_s >= _REPORT_GAP_S:
            reported_s = time.monotonic()
            _send(replies, (False, share))

    # If it cannot start, the command goes on without it.
    with suppress(KeyboardInterrupt, BrokenPipeError, EOFError, SignwireError):
        job = pickle.load(sys.stdin.buffer)()
        signal.signal(signal.SIGTERM, _interrupt_once)
        threading.Thread(target=_listen, args=[items], daemon=True).start()
        _send(replies, (True, None))
        while True:
            _send(replies, (True, attempt(job, items.get(), report)))
    os._exit(0)


def _listen(items: "queue.SimpleQueue[Any]") -> None:
    """Standard input closes when the command dies, even by kill -9."""
    orders = os.fdopen(os.dup(0), "rb")
    with suppress(*_BROKEN_PIPE):
        while True:
            items.put(pickle.load(orders))
    os.kill(os.getpid(), signal.SIGTERM)


def _interrupt_once(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise KeyboardInterrupt


def _send(pipe: IO[bytes], value: object) -> None:
    pickle.dump(value, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()
