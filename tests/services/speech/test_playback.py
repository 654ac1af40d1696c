"""Real playback through PortAudio, into a PulseAudio server of the test's own with no hardware."""

import sys

import pytest

from tests.standins.pulse import pulse_server, recording, running

PLAYER = """
import signal, sys
from signwire_speech.sound import Sound
from signwire_speech.speaker import Speaker
from tests.standins.google_voice import tone

signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
Speaker("pulse").deliver(Sound(tone(float(sys.argv[1]), 22050).tobytes(), 22050), "")
"""


@pytest.fixture
def pulse():
    with pulse_server() as variables:
        yield variables


@pytest.fixture
def hears_tone(pulse):
    with recording(pulse, "speakers") as listen:
        yield listen


@pytest.fixture
def play(pulse, pytestconfig):
    return lambda seconds: running(
        [sys.executable, "-c", PLAYER, str(seconds)], pulse, cwd=pytestconfig.rootpath
    )


def test_a_sound_is_played_to_its_end(play, hears_tone):
    loud = 0
    with play(0.5) as player:
        while player.poll() is None:
            loud += hears_tone()
    loud += sum(hears_tone() for _ in range(30))
    assert player.returncode == 0
    assert loud >= 45


def test_the_process_exits_cleanly_in_the_middle_of_a_sound(play, hears_tone):
    with play(60) as player:
        while not hears_tone():
            assert player.poll() is None
        player.terminate()
        assert player.wait(20) == 0
