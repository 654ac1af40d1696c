"""Two real chains, shared by the tests: an open one on loopback, and one with a token and TLS."""

import pytest
import trustme

from tests.standins.gateway import TOKEN, running


@pytest.fixture(scope="package")
def site(settings, tmp_path_factory):
    folder = tmp_path_factory.mktemp("open")
    with running(settings, folder, "--origins", "http://localhost:8000") as started:
        yield started


@pytest.fixture(scope="package")
def locked(settings, tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("locked"), trustme.CA()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "a.pem")
    authority.cert_pem.write_to_path(folder / "ca.pem")
    options = ("--token", TOKEN, "--tls-cert", "a.pem", "--max-sessions", "2")
    with running(settings, folder, *options, authority=folder / "ca.pem") as started:
        yield started


@pytest.fixture
def guest(site):
    return site.guest()
