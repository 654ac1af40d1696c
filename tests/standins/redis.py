"""A real redis-server, with an append-only file as the deployments have."""

import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress

import pytest
import redis

from tests.standins.bus import free_port, until


class RedisServer:
    def __init__(self, folder, *options, host="127.0.0.1"):
        self.host, self.port = host, free_port()
        self.url = f"redis://{host}:{self.port}"
        self._line = ["redis-server", "--bind", host, "--port", str(self.port), "--dir", folder]
        self._line += ["--appendonly", "yes", "--save", "", *options]
        self.process = None

    def start(self):
        self.process = subprocess.Popen(self._line, stdout=subprocess.DEVNULL)
        until(self._answers)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def client(self, **options):
        return redis.Redis(self.host, self.port, decode_responses=True, protocol=2, **options)

    def _answers(self):
        with suppress(OSError), socket.create_connection((self.host, self.port)) as link:
            link.sendall(b"PING\r\n")
            return not link.recv(99).startswith(b"-LOADING")
        return False


@contextmanager
def redis_server(folder, *options, **where):
    if not shutil.which("redis-server"):
        pytest.skip("install redis-server")
    server = RedisServer(folder, *options, **where)
    server.start()
    try:
        yield server
    finally:
        server.kill()
