"""A real PulseAudio server of the test's own, whose sinks have no hardware."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

RATE_HZ = 8000


@contextmanager
def running(command, variables, **options):
    with subprocess.Popen(command, env=variables, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def pulse_server():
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
            "--load=module-null-sink sink_name=speakers norewinds=1",  # The default.
            "--load=module-null-sink sink_name=call norewinds=1",
            f"--load=module-native-protocol-unix socket={socket} auth-anonymous=1",
        ]
        with running(command, variables | {"XDG_RUNTIME_DIR": home}) as server:
            while not socket.exists():
                assert server.poll() is None
                time.sleep(0.01)
            yield variables


@contextmanager
def recording(pulse, sink):
    """Gives a function that says whether the sink's next 10 ms are loud."""
    command = ["parec", f"--device={sink}.monitor", "--channels=1", f"--rate={RATE_HZ}"]
    command += ["--format=s16le", "--latency-msec=20"]
    with running(command, pulse, stdout=subprocess.PIPE) as recorder:

        def listen():
            return np.frombuffer(recorder.stdout.read(2 * RATE_HZ // 100), "<i2").max() > 2000

        listen()
        yield listen
