"""`python3 tasks.py deploy` runs these. They need root, for debootstrap and podman's networks."""

import os

import pytest

from signwire.hands.rendering import spell
from tests.conftest import path_from
from tests.deploy import images as building


@pytest.fixture(scope="session", autouse=True)
def _programs(tmp_path_factory):
    programs = path_from("SIGNWIRE_TEST_DEPLOY", "the programs that `tasks.py deploy` installs")
    engine = tmp_path_factory.mktemp("podman") / "containers.conf"
    engine.write_text(building.ENGINE_SETTINGS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(programs), prepend=os.pathsep)
        patch.setenv("CONTAINERS_CONF", str(engine))
        yield


@pytest.fixture(scope="session")
def images(tmp_path_factory):
    building.build(tmp_path_factory.mktemp("build"))


@pytest.fixture(scope="session")
def clip():
    """A rendered hand that spells "dog", at 15 frames a second."""
    return list(spell("dog", fps=15, letters_per_s=2.5))
