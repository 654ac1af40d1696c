import json
import os
import subprocess
import sys

import psutil
import pytest

from signwire.downloads import hand_networks, piper_voice
from signwire_cli.doctor import examination
from signwire_cli.doctor.checks import CHECKS
from signwire_cli.doctor.findings import Check
from tests.standins import chores
from tests.standins.bus import free_bus
from tests.standins.pulse import pulse_server


def doctor(*arguments, **variables):
    command = [sys.executable, "-m", "signwire_cli", "doctor", "--json", *arguments]
    result = subprocess.run(command, stdout=subprocess.PIPE, env=os.environ | variables)
    lines = map(json.loads, result.stdout.splitlines())
    return result.returncode, {line["check"]: f"{line['level']} {line['text']}" for line in lines}


def test_a_sound_set_up_passes_every_check(settings, tmp_path):
    hand_networks(settings), piper_voice(settings)
    status, found = doctor("--bus", free_bus(), SIGNWIRE_DATA=str(tmp_path))
    assert (status, list(found)) == (0, list(CHECKS))
    assert [found[name][:2] for name in ("tracker", "voice", "store")] == ["ok"] * 3


@pytest.mark.skipif(sys.platform != "linux", reason="it breaks a Linux library")
def test_a_broken_system_library_is_named_and_the_other_checks_go_on(tmp_path):
    (tmp_path / "libGL.so.1").touch()
    status, found = doctor("libraries", "vocabulary", LD_LIBRARY_PATH=str(tmp_path))
    assert (status, found["vocabulary"]) == (1, "ok None is set")
    assert "libGL.so.1" in found["libraries"]
    assert "apt install libgl1" in found["libraries"]


def test_a_wrong_sound_device_is_told_the_right_ones():
    with pulse_server() as pulse:
        wrong, right = (doctor("sound", "--audio-device", x, **pulse) for x in ("tuba", "call"))
    assert (wrong[0], right[0]) == (1, 0)
    assert "speakers, call" in wrong[1]["sound"]


def test_a_check_that_hangs_or_crashes_stops_no_other(settings, monkeypatch, pytestconfig):
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath))
    monkeypatch.setattr(examination, "PATIENCE_S", 1.5)
    before = set(psutil.Process().children())
    checks = {"hang": Check(chores.hang), "crash": Check(chores.crash), "last": CHECKS["data"]}
    hang, crash, last = (found for _, found in examination.examine(checks, settings))
    assert (hang.level, crash.level, last.level) == ("FAULT", "FAULT", "ok")
    assert ("no answer" in hang.text, "crashed" in crash.text) == (True, True)
    assert set(psutil.Process().children()) <= before
