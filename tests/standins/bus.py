"""Addresses and waiting, for tests that use real sockets."""

import itertools
import os
import socket
import time
from contextlib import ExitStack, suppress

_WORKER = int(os.getenv("PYTEST_XDIST_WORKER", "gw0")[2:]) % 8
_RANGE = range(12_000 + 2500 * _WORKER, 14_500 + 2500 * _WORKER, 4)
_PORTS = itertools.islice(itertools.cycle(_RANGE), os.getpid() * 37 % len(_RANGE), None)


def free_port(count=1):
    """The first of some free ports, below those that the system hands out by itself.

    They are given in turn, and each of pytest's workers has a range of its own.
    """
    while True:
        port = next(_PORTS)
        with suppress(OSError), ExitStack() as stack:
            for step in range(count):
                stack.enter_context(socket.create_server(("127.0.0.1", port + step)))
            return port


def free_bus():
    """The address for a bus, with room for its page."""
    return f"tcp://127.0.0.1:{free_port(4)}"


def until(condition, timeout_s=30, every_s=0.005):
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(every_s)
    return result
