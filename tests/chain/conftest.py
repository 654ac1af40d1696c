"""The real `signwire` command, with real processes and sockets. The footage is rendered."""

import pytest

from signwire.hands.rendering import spell
from signwire.video.writing import write_video
from tests.standins.cameras import mjpeg_camera
from tests.standins.commands import commands

_FPS = 15


@pytest.fixture
def signwire(settings, tmp_path):
    with commands(settings, tmp_path) as start:
        yield start


@pytest.fixture(scope="session")
def dog():
    """Small and slow, so that a busy machine that drops frames still reads it."""
    return list(spell("dog", fps=_FPS, letters_per_s=2, size=(320, 240)))


@pytest.fixture(scope="session")
def clip(dog, tmp_path_factory):
    path = tmp_path_factory.mktemp("clip") / "a dög.mp4"
    write_video(path, dog, _FPS)
    return path


@pytest.fixture(scope="session")
def camera(dog):
    """A network camera on loopback, on which a hand spells "dog" again and again."""
    with mjpeg_camera(dog, _FPS) as server:
        yield server.url
