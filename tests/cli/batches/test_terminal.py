import os
import pty
import signal
import subprocess
import sys
import termios

import psutil
import pytest

from tests.standins.chores import wait_until

PROGRAM = """
import functools, os, signal, sys
from signwire_cli.batches import sharing, terminal
from tests.standins.chores import Chores

signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's & ignores it.
sharing.WORTH_A_WORKER_S, sharing.SETTLING_S, sharing.cores = 1e-9, 0, lambda: 2
terminal.print_each("Sweeping", functools.partial(Chores, sys.argv[1], os.getpid()), sys.argv[2:])
"""


def start(folder, *items, **pipes):
    return subprocess.Popen([sys.executable, "-c", PROGRAM, folder, *items], **pipes)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_batch_leaves_no_process_and_no_half_file(eager, tmp_path, ending):
    with start(tmp_path, "linger", "linger", stderr=subprocess.DEVNULL) as batch:
        wait_until(lambda: len(list(tmp_path.glob(".*/draft.mp4"))) == 2)
        (worker,) = psutil.Process(batch.pid).children()
        batch.send_signal(ending)
    if ending == signal.SIGKILL:  # Nothing can remove the draft of the killed process itself.
        wait_until(lambda: has_ended(worker))
    assert has_ended(worker)
    assert len(list(tmp_path.rglob("*.mp4"))) == (ending == signal.SIGKILL)


def test_progress_shows_on_a_terminal_and_nowhere_else(eager, tmp_path):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    start(tmp_path, "a", "b", stdout=subprocess.DEVNULL, stderr=terminal).wait()
    assert b"Sweeping:   0%" in os.read(screen, 10_000)
    os.close(terminal)
    os.close(screen)
    piped = start(tmp_path, "a", "b", stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    assert piped.communicate()[1] == b""
