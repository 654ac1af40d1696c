import subprocess
import sys

import pytest

from signwire.packs.pack import load_pack
from signwire_classifier.reader import open_reader
from tests.standins.hands import still


def test_a_seed_gives_the_same_working_pack_twice(data, tmp_path):
    pytest.importorskip("torch", reason="run `python3 tasks.py install train`")
    command = [sys.executable, "-m", "signwire_training.asl", data / "train", "--effort", "0.005"]
    runs = [subprocess.Popen([*command, "-o", tmp_path / name]) for name in "ab"]
    assert [run.wait() for run in runs] == [0, 0]
    first, second = ({f.name: f.read_bytes() for f in (tmp_path / n).iterdir()} for n in "ab")
    assert first == second
    assert open_reader(load_pack(str(tmp_path / "a"))).name([still("l")])[0] == "l"
