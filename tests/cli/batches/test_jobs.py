"""Each command gives, with a worker's help, just what it gives alone."""

import threading
from pathlib import Path

import cv2
import pytest
from click.testing import CliRunner

from signwire.errors import USER_ERROR_STATUS
from signwire.hands.rendering import spell
from signwire.video.writing import write_video
from signwire_cli.batches import sharing
from signwire_cli.main import signwire
from signwire_cli.worker import Worker, attempt
from tests.standins.chores import wait_until


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    for word in ("ok", "by"):
        frames = list(spell(word, fps=10, letters_per_s=2, size=(320, 240)))
        write_video(folder / f"{word}.mp4", frames, 10)
        cv2.imwrite(folder / f"{word}.png", frames[8])
    (folder / "bad").write_text("Dear reader")
    return folder


def run(command):
    result = CliRunner().invoke(signwire, command.split(), catch_exceptions=False)
    written = {path.name: path.read_bytes() for path in Path().glob("out*") if path.is_file()}
    return result.exit_code, result.stdout, written


@pytest.mark.parametrize(
    ("command", "status", "lines"),
    [
        ("transcribe ok.mp4 by.mp4 bad --json", USER_ERROR_STATUS, 2),
        ("classify ok.png by.png bad", USER_ERROR_STATUS, 2),
        ("censor ok.png by.mp4 bad -o copies", USER_ERROR_STATUS, 2),
        ("spell a --pace 5 -o out.mp4", 0, 0),
    ],
    ids=["transcribe", "classify", "censor", "spell"],
)
def test_a_worker_changes_nothing(folder, monkeypatch, request, command, status, lines):
    monkeypatch.chdir(folder)
    monkeypatch.setattr(sharing, "cores", lambda: 1)
    alone = run(command)
    assert (alone[0], alone[1].count("\n")) == (status, lines)

    helped = threading.Event()

    class Watched(Worker):
        def attempt(self, item, progress):
            helped.set()
            return super().attempt(item, progress)

    def attempt_once_helped(job, item, progress):
        wait_until(helped.is_set, lambda: progress(0.01))
        return attempt(job, item, progress)

    request.getfixturevalue("eager")
    monkeypatch.setattr(sharing, "Worker", Watched)
    monkeypatch.setattr(sharing, "attempt", attempt_once_helped)
    assert run(command) == alone
