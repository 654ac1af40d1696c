"""Real sockets, with the broker's loop turned by hand."""

import tempfile
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from signwire.bus import BrokerLink, PeerLink
from signwire.keys import make_keys
from signwire.runner import Peer
from signwire.service import Wiring
from signwire.settings import Settings
from tests.standins.bus import free_bus, until


class Bench:
    def __init__(self, stack, runtime, keys=None):
        self.stack, self.settings = stack, Settings(bus=free_bus(), runtime=runtime, keys=keys)
        self.drops, self.heard = Counter(), {}
        self.broker = self.open_broker()

    def open_broker(self):
        return self.stack.enter_context(closing(BrokerLink(self.settings, self.drops)))

    def join(self, name, *topics, keys=None, **wiring):
        settings = replace(self.settings, keys=keys or self.settings.keys)
        link = PeerLink(settings, name, Wiring(**wiring), self.drops, *topics)
        peer = self.stack.enter_context(closing(Peer(link, name, self.drops)))
        self.heard[peer] = []
        return peer

    def until(self, condition):
        def turn():
            for message in self.broker.receive(0):
                self.broker.send(message)
            for peer, heard in self.heard.items():
                heard += peer.receive(0)
            return condition()

        return until(turn, 10)


@pytest.fixture
def bench(tmp_path_factory):
    with ExitStack() as stack:
        yield Bench(stack, tmp_path_factory.mktemp("r"))


@pytest.fixture
def locked(tmp_path_factory, tmp_path):
    """A bench whose keys are in the test's `keys` folder."""
    list(make_keys(tmp_path / "keys", "app"))
    with ExitStack() as stack:
        yield Bench(stack, tmp_path_factory.mktemp("r"), tmp_path / "keys")


@pytest.fixture
def memory_folder():
    if not Path("/dev/shm").is_dir():
        pytest.skip("there is no tmpfs at /dev/shm")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        yield Path(folder)
