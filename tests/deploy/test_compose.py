"""Runs docker-compose itself, with podman's Docker API for an engine."""

import base64
import json
import os
import re
import secrets
import signal
from contextlib import ExitStack
from dataclasses import dataclass

import pytest

from tests.deploy.images import BASE, inspect
from tests.deploy.programs import DEPLOY, attempt, free_port, get, run, serving
from tests.deploy.signer import spell, teach_and_sign, transcript
from tests.standins.bus import until
from tests.standins.gateway import Site

COMPOSE = ("docker-compose", "--file", DEPLOY / "compose.yaml", "--ansi=never")


@dataclass
class Project:
    environment: dict
    site: Site = None
    token: str = None

    def compose(self, *arguments):
        return run(*COMPOSE, *arguments, env=self.environment)

    def containers(self, *services):
        return self.compose("ps", "--all", "--quiet", *services).split()

    def is_healthy(self):
        checked = [name for name in self.containers() if "Healthcheck" in inspect(name)["Config"]]
        return all(attempt("podman", "healthcheck", "run", x).returncode == 0 for x in checked)

    def classifiers(self):
        """How many the broker hears."""
        networks = inspect(*self.containers("broker"))["NetworkSettings"]["Networks"]
        (address,) = (network["IPAddress"] for network in networks.values())
        metrics = get(f"http://{address}:9100/metrics").text
        return float(re.search(r'signwire_replicas{.*role="classifier".*} (.+)', metrics)[1])


@pytest.fixture(scope="module")
def project(images, tmp_path_factory):
    """One `up`, and the link that it shows."""
    folder = tmp_path_factory.mktemp("compose")
    engine = folder / "podman.sock"
    own = {
        "DOCKER_HOST": f"unix://{engine}",
        "COMPOSE_PROJECT_NAME": f"signwire-{secrets.token_hex(3)}",
        "SIGNWIRE_PORT": str(free_port()),
        "BASE_IMAGE": BASE,
    }
    project = Project(os.environ | own)
    with ExitStack() as stack:
        stack.enter_context(
            serving(folder, "podman", "system", "service", "--time=0", own["DOCKER_HOST"])
        )
        until(engine.exists)
        stack.callback(project.compose, "down", "--volumes", "--timeout=0")
        up = serving(folder, *COMPOSE, "up", "--build", env=project.environment)
        shown = stack.enter_context(up)
        link = until(lambda: re.search(r"Open (\S+)/#token=(\S+)\s", shown.read_text()), 300)
        project.site, project.token = Site(None, link[1], None, None), link[2]
        until(lambda: get(link[1]))
        until(project.is_healthy, 90)
        yield project


@pytest.fixture
def guest(project):
    return project.site.guest(project.token)


def test_one_command_gives_a_page_that_reads_a_clip_aloud(project, guest, clip):
    assert "<title>Signwire" in project.site.ask("GET", "/").text
    sound = spell(guest, clip)
    assert sound["text"] == "dog"
    assert len(base64.b64decode(sound["mp3"])) > 1000


def test_only_the_page_is_published_on_loopback_and_it_needs_the_token(project):
    published = [
        (port, binding["HostIp"])
        for name in project.containers()
        for port, bindings in inspect(name)["HostConfig"]["PortBindings"].items()
        for binding in bindings
    ]
    assert published == [("7473/tcp", "127.0.0.1")]
    assert project.site.ask("POST", "/api/sessions").status_code == 401


def test_no_container_is_root_or_can_write_to_its_image(project):
    for name in project.compose("ps", "--quiet").split():
        status = run("podman", "exec", name, "cat", "/proc/1/status", "/proc/1/mounts")
        assert "Uid:\t10001\t10001" in status
        assert "CapBnd:\t0000000000000000" in status
        assert re.search(r"^\S+ / \S+ ro,", status, re.MULTILINE)


def test_only_the_gateway_has_a_route_out(project):
    running = project.compose("ps", "--quiet").split()
    routes = {name: run("podman", "exec", name, "cat", "/proc/net/route") for name in running}
    leading_out = [name for name in running if re.search(r"^\w+\t0{8}\t", routes[name], re.M)]
    assert leading_out == project.containers("gateway")


def test_classifiers_scale(project, guest, clip):
    assert project.classifiers() == 1
    project.compose("up", "--detach", "--no-recreate", "--scale", "classifier=3")
    until(lambda: project.classifiers() == 3)
    assert spell(guest, clip)["text"] == "dog"


def test_a_sign_that_is_taught_is_read_in_the_other_containers(guest):
    assert teach_and_sign(guest, "rock") == "rock"


def test_the_logs_are_json_and_hold_no_word_or_token(project, guest):
    services = set(project.compose("config", "--services").split()) - {"keys", "redis"}
    project.compose("kill", "redis")  # So that they have something to say.
    guest.say("marzipan")
    lines = until(lambda: project.compose("logs", "--no-log-prefix", *services)).splitlines()
    run("podman", "start", *project.containers("redis"))
    until(lambda: transcript(guest) == ["marzipan"])
    assert all(json.loads(line) for line in lines)
    assert not re.search(f"marzipan|{project.token}", "".join(lines))
    assert inspect(*project.containers("keys"))["HostConfig"]["LogConfig"]["Type"] == "none"


def test_services_stop_cleanly_and_words_and_keys_outlive_the_containers(project, guest):
    guest.say("kept")
    until(lambda: transcript(guest) == ["kept"])
    project.compose("stop", "--timeout=10")
    statuses = {inspect(name)["State"]["ExitCode"] for name in project.containers()}
    assert statuses <= {0, 128 + signal.SIGTERM}
    project.compose("down")
    project.compose("up", "--detach", "gateway")
    until(lambda: get(project.site.address))
    until(lambda: transcript(guest) == ["kept"])
