"""Addresses and waiting, for tests that use real sockets."""

import random
import socket
import time
from contextlib import ExitStack


def free_bus():
    """Free ports for a bus and its page, below those that the system hands out by itself."""
    while True:
        port = random.randrange(20_000, 30_000)
        try:
            with ExitStack() as stack:
                for step in range(4):
                    stack.enter_context(socket.create_server(("127.0.0.1", port + step)))
        except OSError:
            continue
        return f"tcp://127.0.0.1:{port}"


def until(condition, timeout_s=60):
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.005)
    return result
