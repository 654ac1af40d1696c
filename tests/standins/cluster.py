"""Services as separate `signwire serve` processes, as a deployment has them."""

import math
import os
import sys
import threading
import time
from collections import defaultdict
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection

import psutil
from msgspec.structs import replace
from prometheus_client.parser import text_string_to_metric_families

from signwire.messages import KINDS, Status, prefix
from signwire.runner import Visitor
from tests.standins.bus import free_port, until


@dataclass
class Member:
    service: str
    process: psutil.Popen
    port: int
    line: list
    environment: dict

    def get(self, path):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=10)) as link:
            link.request("GET", path)
            response = link.getresponse()
            return response.status, response.read().decode()

    def is_ready(self):
        assert self.process.poll() is None, f"{self.service} has died"
        try:
            return self.get("/readyz")[0] == 200
        except OSError:
            return False

    def metric(self, name, **labels):
        """The sum of the series that have these labels."""
        families = text_string_to_metric_families(self.get("/metrics")[1])
        return sum(
            sample.value
            for family in families
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )


class Cluster:
    def __init__(self, settings, folder):
        self.settings, self.log = settings, folder / "log"
        self.members = {}

    def __getitem__(self, name):
        return self.members[name]

    def start(self, *names, module="signwire_cli", variables=(), **changed):
        """A name is that of a service, and may go on with a dash and a number."""
        for name in names:
            service, port = name.partition("-")[0], free_port()
            own = {"instance": name, "monitor": f"127.0.0.1:{port}", "log_format": "json"}
            environment = os.environ | replace(self.settings, **own, **changed).variables()
            line = [sys.executable, "-m", module, "serve", service]
            self.members[name] = Member(service, None, port, line, environment | dict(variables))
            self.revive(name)

    def revive(self, name):
        member = self.members[name]
        with self.log.open("ab") as log:
            member.process = psutil.Popen(member.line, env=member.environment, stderr=log)

    def kill(self, name):
        self[name].process.kill()
        self[name].process.wait()

    def stop(self, name):
        process = self.members.pop(name).process
        process.terminate()
        process.wait()

    def wait(self):
        until(lambda: all(member.is_ready() for member in self.members.values()), every_s=0.05)

    def metric(self, service, name, **labels):
        return sum(m.metric(name, **labels) for m in self.members.values() if m.service == service)


@contextmanager
def cluster(settings, folder, *names):
    started = Cluster(settings, folder)
    try:
        started.start(*names)
        yield started
    finally:
        for name in started.members:
            started.kill(name) if started[name].process.poll() is None else None


class Ears:
    """Hears the bus on a thread of its own, and notes when each message came."""

    def __init__(self):
        self._heard = defaultdict(list)

    def __getitem__(self, topic):
        return [message for _, message in self._heard[topic]]

    def since(self, topic, moment=-math.inf):
        """Each message that came after that Unix time, with the time at which it did."""
        return [(at, message) for at, message in self._heard[topic] if at > moment]

    def hear(self, message):
        self._heard[message.topic].append((time.time(), message))


@contextmanager
def listening(settings, *topics):
    """A topic is a kind's name, or that and a session's."""
    ears, done, ready = Ears(), threading.Event(), threading.Event()
    prefixes = [prefix(KINDS[kind], *session) for kind, *session in (t.split("/") for t in topics)]

    def listen():
        with closing(Visitor(settings, prefixes)) as visitor:
            while not done.is_set():
                for message in visitor.receive(0.05):
                    if not isinstance(message, Status):
                        ears.hear(message)
                if visitor.ready:
                    ready.set()

    thread = threading.Thread(target=listen, daemon=True)
    thread.start()
    try:
        assert ready.wait(60), "there is no broker"
        yield ears
    finally:
        done.set()
        thread.join()
