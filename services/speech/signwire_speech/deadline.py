"""A limit on calls that have none of their own: a sound driver's, or a name look-up's."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def in_background(call: Callable[[], T]) -> Future[T]:
    """Unlike an executor's thread, this one cannot keep the process alive if the call hangs."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(call())
        except Exception as error:  # noqa: BLE001 - Whoever asks for the result gets it.
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
