"""Real playback through PortAudio, into a PulseAudio server of the test's own with no hardware."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

RATE_HZ = 8000
PLAYER = """
import signal, sys
from signwire_speech.sound import Sound
from signwire_speech.speaker import Speaker
from tests.standins.google_voice import tone

signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
Speaker("pulse").deliver(Sound(tone(float(sys.argv[1]), 22050).tobytes(), 22050), "")
"""


@contextmanager
def running(command, variables, **options):
    with subprocess.Popen(command, env=variables, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def pulse():
    """The environment of the server's clients."""
    if not shutil.which("pulseaudio"):
        pytest.skip("install pulseaudio, libportaudio2 and libasound2-plugins")
    with tempfile.TemporaryDirectory() as home:  # `tmp_path` is too long for a socket's name.
        socket = Path(home, "socket")
        variables = {"PATH": os.environ["PATH"], "HOME": home, "PULSE_SERVER": f"unix:{socket}"}
        variables |= dict.fromkeys(
            ["DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"], f"unix:path={home}/none"
        )
        command = [
            *("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--disable-shm"),
            "--load=module-null-sink sink_name=quiet norewinds=1",
            f"--load=module-native-protocol-unix socket={socket} auth-anonymous=1",
        ]
        with running(command, variables | {"XDG_RUNTIME_DIR": home}) as server:
            while not socket.exists():
                assert server.poll() is None
                time.sleep(0.01)
            yield variables


@pytest.fixture
def hears_tone(pulse):
    """Whether the sink's next 10 ms are loud."""
    command = ["parec", "--device=quiet.monitor", "--channels=1", f"--rate={RATE_HZ}"]
    command += ["--format=s16le", "--latency-msec=20"]
    with running(command, pulse, stdout=subprocess.PIPE) as recorder:

        def listen():
            return np.frombuffer(recorder.stdout.read(2 * RATE_HZ // 100), "<i2").max() > 2000

        listen()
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
