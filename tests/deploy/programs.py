"""Runs other people's programs, and says what they printed if they fail."""

import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import requests

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"


def run(*command, stdin="", **options):
    done = attempt(*command, stdin=stdin, **options)
    assert done.returncode == 0, f"{command} failed:\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
    return done.stdout.strip()


def attempt(*command, stdin="", **options):
    line = list(map(str, command))
    return subprocess.run(line, input=stdin, capture_output=True, text=True, timeout=900, **options)


@contextmanager
def serving(folder, *command, **options):
    """Gives the file in `folder` that a server's output goes to."""
    path = folder / f"{Path(command[0]).name}.log"
    with path.open("a") as log:
        process = subprocess.Popen(
            list(map(str, command)), cwd=folder, stdout=log, stderr=log, **options
        )
    try:
        yield path
    finally:
        process.kill()
        process.wait()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def get(url, **options):
    """The answer, or None from a server that is not up yet."""
    with requests.Session() as link:
        link.trust_env = False
        try:
            return link.get(url, timeout=10, **options)
        except requests.ConnectionError:
            return None
