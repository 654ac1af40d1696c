"""Subscribers on another host, a network namespace at the end of a cable that is pulled."""

import ctypes
import json
import secrets
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from msgspec.structs import replace

from signwire.keys import make_keys
from tests.standins.bus import free_port, until
from tests.standins.cluster import cluster
from tests.standins.gateway import Site
from tests.standins.redis import redis_server

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="namespaces are Linux's")

CLONE_NEWNET = 0x40000000
CLIENT = """
import sys
from signwire.client import Client
for word in Client(*sys.argv[1:]).words(after=""):
    print(word.text, flush=True)
"""


def ip(*arguments):
    subprocess.run(["ip", *arguments], check=True)


@pytest.fixture
def cable():
    """Moves the test to a host of its own, whose only network is a cable to a second host.

    It gives that host's name, which is also that of this end of the cable, and this end's address.
    """
    name, libc = f"sw{secrets.token_hex(4)}", ctypes.CDLL(None)
    with Path("/proc/thread-self/ns/net").open() as home, ExitStack() as stack:
        if not shutil.which("ip") or libc.unshare(CLONE_NEWNET):
            pytest.skip("making a network namespace needs root and `ip`")
        stack.callback(libc.setns, home.fileno(), CLONE_NEWNET)
        ip("netns", "add", name)
        stack.callback(ip, "netns", "delete", name)
        ip("link", "add", name, "type", "veth", "peer", "name", "far", "netns", name)
        ip("address", "add", "198.18.0.1/30", "dev", name)
        ip("-n", name, "address", "add", "198.18.0.2/30", "dev", "far")
        ip("-n", name, "link", "set", "far", "up")
        for link in ("lo", name):
            ip("link", "set", link, "up")
        yield name, "198.18.0.1"


def test_subscribers_that_are_cut_off_get_every_word_once(settings, cable, tmp_path):
    (far, host), keys = cable, tmp_path / "keys"
    list(make_keys(keys, "app"))
    token, password = ((keys / name).read_text().strip() for name in ("token", "redis-password"))
    port = free_port(4)
    with ExitStack() as stack:
        redis = stack.enter_context(redis_server(tmp_path, "--requirepass", password, host=host))
        own = {"bus": f"tcp://{host}:{port}", "host": host, "keys": keys, "redis": redis.url}
        own = replace(settings, **own, source="browser", runtime=tmp_path / "run")
        chain = stack.enter_context(cluster(own, tmp_path, "broker", "gateway"))
        chain.wait()
        site = Site(own.bus, f"http://{host}:{port + 3}", None, None)
        guest = site.guest(token)

        def subscriber(name, *line):
            out = stack.enter_context((tmp_path / name).open("w"))
            line = ["ip", "netns", "exec", far, sys.executable, *map(str, line)]
            process = stack.enter_context(subprocess.Popen(line, stdout=out, stderr=out))
            stack.callback(process.kill)
            return lambda: (tmp_path / name).read_text().splitlines()

        app = subscriber("app", "-c", CLIENT, site.address, guest.session, guest.token)
        log = subscriber(
            *("bus", "-m", "signwire_cli", "listen", "word", "--bus", own.bus),
            *(
                "--keys",
                keys / "subscribers/app",
                "--redis",
                redis.url.replace("//", f"//:{password}@"),
            ),
        )

        def listened():
            return [json.loads(line)["text"] for line in log() if line.startswith("{")]

        until(lambda: guest.say("before") and listened() and app(), every_s=0.3)
        ip("link", "set", far, "down")
        guest.say("one")
        # Both give their connections up, so TCP cannot deliver what they missed.
        until(lambda: any("Waiting for a broker" in line for line in log()))
        until(lambda: not is_connected(far, port + 3), every_s=0.1)
        guest.say("two")
        ip("link", "set", far, "up")
        guest.say("three")
        until(lambda: all({"one", "two", "three"} <= set(heard()) for heard in (app, listened)))

    assert [text for text in app() if text != "before"] == ["one", "two", "three"]
    assert sorted(text for text in listened() if text != "before") == ["one", "three", "two"]


def is_connected(namespace, port):
    listing = ["ss", "-Htn", "state", "established", "dport", "=", str(port)]
    return bool(subprocess.check_output(["ip", "netns", "exec", namespace, *listing]))
