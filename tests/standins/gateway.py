"""A real `signwire run`, and an app's view of its gateway. The hand that spells is rendered."""

import json
import ssl
import struct
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import requests
from websockets.sync.client import connect

from signwire.hands.rendering import Timeline
from tests.standins.commands import Command, commands, eventually
from tests.standins.hands import moments

TOKEN = "a-token-for-tests-alone"
GREY = np.full((48, 64, 3), 128, np.uint8)


@dataclass(frozen=True)
class Site:
    bus: str
    address: str
    authority: Path | None
    command: Command | None

    @property
    def tls(self):
        return self.authority and ssl.create_default_context(cafile=self.authority)

    def ask(self, method, path, token=None, headers=(), timeout=60, **options):
        headers = dict(headers) | ({"Authorization": f"Bearer {token}"} if token else {})
        with requests.Session() as link:
            link.trust_env, link.verify = False, str(self.authority)
            return link.request(
                method, self.address + path, headers=headers, timeout=timeout, **options
            )

    def guest(self, token=TOKEN):
        return Guest(self, **self.ask("POST", "/api/sessions", token).json())

    def service(self, name):
        return self.command.services()[name]

    def answers(self):
        assert self.command.process.poll() is None, self.command.err
        with suppress(requests.ConnectionError):
            return self.ask("GET", "/").ok
        return False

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


def wait_for_pack(socket, alphabet):
    """While a classifier loads a pack, the broker drops the hands that have waited too long."""
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        send_moments(socket, [(0, [])])
        with suppress(TimeoutError):
            while (message := json.loads(socket.recv(0.3)))["topic"] != "prediction":
                pass
            if message["alphabet"] == alphabet:
                return
    raise AssertionError(f"{alphabet} was never used")


def frame_message(seconds, image, *options):
    return struct.pack("<d", seconds) + cv2.imencode(".jpg", image, options)[1].tobytes()


def site_of(signwire, command, authority=None):
    """Returns once the command serves its page."""
    address = f"{'https' if authority else 'http'}://127.0.0.1:{signwire.page_port}"
    site = Site(signwire.bus, address, authority, command)
    eventually(site.answers)
    return site


def start_gateway(signwire, *options, authority=None):
    """With no other service, for a tenth of a chain's CPU. Its words go by way of the store."""
    own = ("--source", "browser", "--runtime", signwire.folder / "run")
    return site_of(signwire, signwire("serve", "gateway", *own, *options), authority)


@contextmanager
def running(settings, folder, *options):
    """The whole chain, once every service of it is ready."""
    with commands(settings, folder) as signwire:
        run = signwire("run", "--source", "browser", *options)
        eventually(lambda: run.err or run.process.poll() is not None)
        assert "The page is at" in run.err[0], run.err
        yield site_of(signwire, run)
