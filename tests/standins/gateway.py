"""A real `signwire run`, and an app's view of its gateway. The hand that spells is rendered."""

import json
import os
import ssl
import struct
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import psutil
import requests
from websockets.sync.client import connect

from signwire import downloads
from signwire.hands.rendering import Timeline
from tests.standins.bus import free_bus, until
from tests.standins.hands import moments

TOKEN = "a-token-for-tests-alone"
GREY = np.full((48, 64, 3), 128, np.uint8)


@dataclass(frozen=True)
class Site:
    bus: str
    address: str
    authority: Path | None
    process: psutil.Popen

    @property
    def tls(self):
        return self.authority and ssl.create_default_context(cafile=self.authority)

    def ask(self, method, path, token=None, headers=(), timeout=20, **options):
        headers = dict(headers) | ({"Authorization": f"Bearer {token}"} if token else {})
        with requests.Session() as link:
            link.trust_env, link.verify = False, str(self.authority)
            return link.request(
                method, self.address + path, headers=headers, timeout=timeout, **options
            )

    def guest(self, token=TOKEN):
        return Guest(self, **self.ask("POST", "/api/sessions", token).json())

    def service(self, name):
        return next(child for child in self.process.children() if name in child.cmdline())

    def works(self):
        """Whether the gateway and the assembler behind it both answer."""
        with suppress(requests.ConnectionError):
            return self.guest().ask("PATCH", json={}).ok
        return False


@dataclass(frozen=True)
class Guest:
    site: Site
    session: str
    token: str

    def ask(self, method, path="", **options):
        return self.site.ask(method, f"/api/sessions/{self.session}{path}", self.token, **options)

    def say(self, text):
        return self.ask("POST", "/words", json={"text": text}).json()

    def stream(self, query="", **options):
        address = self.site.address.replace("http", "ws", 1)
        address += f"/api/sessions/{self.session}/stream?token={self.token}&{query}"
        return connect(address, ssl=self.site.tls, proxy=None, close_timeout=0.1, **options)


def hear(socket, topic, where=lambda message: True):
    """The next such message."""
    deadline = time.monotonic() + 30
    while time.monotonic() < deadline:
        message = json.loads(socket.recv(20))
        if message["topic"] == topic and where(message):
            return message
    raise AssertionError(f"no {topic} came")


def send_landmarks(socket, word):
    send_moments(socket, moments(Timeline(3).spell(word), fps=20))


def send_moments(socket, timed):
    """All at once, and so few that the gateway takes them for a link that has caught up."""
    for seconds, hands in timed:
        points = [hand[:, :2].tolist() for hand in hands]
        socket.send(json.dumps({"topic": "landmarks", "time": seconds, "hands": points}))
    socket.send(json.dumps({"topic": "end"}))


def frame_message(seconds, image, *options):
    return struct.pack("<d", seconds) + cv2.imencode(".jpg", image, options)[1].tobytes()


@contextmanager
def running(settings, folder, *options, authority=None):
    downloads.hand_networks(settings)
    downloads.piper_voice(settings)
    bus = free_bus()
    address = f"{'https' if authority else 'http'}://127.0.0.1:{int(bus.rpartition(':')[2]) + 3}"
    variables = settings.variables() | {"SIGNWIRE_DATA": str(folder), "SIGNWIRE_BUS": bus}
    command = [sys.executable, "-m", "signwire_cli", "run", "--headless", "--source", "browser"]
    process = psutil.Popen(
        [*command, *options], env=os.environ | variables, cwd=folder, stdout=subprocess.DEVNULL
    )
    try:
        site = Site(bus, address, authority, process)
        until(site.works)
        with site.guest().stream("topics=sound") as socket:
            until(lambda: _is_read_aloud(socket))
        yield site
    finally:
        process.terminate()
        process.wait()


def _is_read_aloud(socket):
    send_landmarks(socket, "ab")
    with suppress(TimeoutError):
        while json.loads(socket.recv(1))["topic"] != "sound":
            pass
        return True
    return False
