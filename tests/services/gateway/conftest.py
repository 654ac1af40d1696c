"""What the tests share: a whole chain on loopback, and a gateway alone with a token and TLS."""

from functools import partial

import pytest
import trustme

from tests.standins.commands import commands
from tests.standins.gateway import TOKEN, running, start_gateway


@pytest.fixture(scope="package")
def site(settings, tmp_path_factory):
    folder = tmp_path_factory.mktemp("open")
    with running(settings, folder, "--origins", "http://localhost:8000") as started:
        yield started


@pytest.fixture(scope="package")
def start_locked(settings, tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("locked"), trustme.CA()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "a.pem")
    authority.cert_pem.write_to_path(folder / "ca.pem")
    options = ("--token", TOKEN, "--tls-cert", "a.pem", "--max-sessions", "2")
    with commands(settings, folder) as signwire:
        yield partial(start_gateway, signwire, *options, authority=folder / "ca.pem")


@pytest.fixture(scope="package")
def locked(start_locked):
    return start_locked()


@pytest.fixture
def guest(site):
    return site.guest()
