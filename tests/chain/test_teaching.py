"""From `collect` through `train` to a live chain. The hand is rendered, and the camera a server."""

import signal

import pytest
from click.testing import CliRunner

from signwire.collecting.collection import Collection
from signwire.errors import USER_ERROR_STATUS
from signwire.hands.rendering import Footage, Timeline, handshape
from signwire.video.writing import write_video
from signwire_cli import main
from tests.standins.commands import eventually

BOX = "0.15,0.05,0.85,1"


@pytest.fixture
def invoke(tmp_path, monkeypatch):
    """In this process, which has already loaded what a command would."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(main.signwire, list(map(str, arguments)))


def gloved(timeline):
    """Black on slate, in which the tracker finds no hand. The caption is cut off."""
    for frame in Footage(timeline, fps=15, size=(320, 240)):
        image = frame.copy()
        image[:45, :100] = image[-1, 0]
        image[image[..., 2] > image[..., 0]] = 0
        yield image


def test_an_interrupted_recording_keeps_what_was_taken_and_a_later_one_adds(
    signwire, invoke, camera, tmp_path
):
    collect = signwire(
        "collect", "d", "o", "-o", "t", "--source", camera, "--countdown", 0.3, "--crops"
    )
    eventually(lambda: any(line.startswith("Recording O") for line in collect.err))
    collect.process.send_signal(signal.SIGINT)
    assert collect.finish() == 0
    assert collect.err[:2] == ["Make D in 1", "Recording D: hold it, and turn it a little"]
    first = Collection(tmp_path / "t").takes("d")
    assert first[0].crops.std() > 10

    write_video(tmp_path / "z.mp4", Footage(Timeline().spell("z"), size=(320, 240)), 30)
    assert invoke("collect", "Z", "-o", "t", "--source", "z.mp4").exit_code == 0
    assert len(Collection(tmp_path / "t").takes("d")) == len(first)
    assert [len(take.xyz) > 30 for take in Collection(tmp_path / "t").takes("z")] == [True]


def test_a_video_that_is_too_short_for_its_signs_says_so_and_keeps_the_rest(
    signwire, clip, tmp_path
):
    collect = signwire("collect", *"dog", "-o", "t", "--source", clip, "--countdown", 0.5)
    assert collect.finish() == USER_ERROR_STATUS
    assert "ended before" in collect.err[-1]
    assert Collection(tmp_path / "t").takes("d")


def test_a_gloved_hand_is_taught_and_read_live_from_a_fixed_box(signwire, invoke, tmp_path):
    pytest.importorskip("torch")
    for letter in "bly":
        lesson = Timeline().drop(0.3).show(letter, 0.2)
        for roll in (-8, 8):
            lesson.hold(handshape(letter).turned(0, 0, roll), 0.1)
        write_video(tmp_path / "lesson.mp4", gloved(lesson), 15)
        how = ("--source", "lesson.mp4", "--roi", BOX, "--countdown", 0.8, "--seconds", 1)
        assert invoke("collect", letter, "-o", "t", *how).exit_code == 0
    assert invoke("train", "t", "-o", "p", "--model", "hog-svm").exit_code == 0
    write_video(tmp_path / "word.mp4", gloved(Timeline(1).drop(0.3).spell("lyb").drop()), 15)
    listener = signwire("listen", "hands")
    how = ("--headless", "--audio-out", "s", "--alphabet", "p", "--roi", BOX)
    run = signwire("run", "--source", "word.mp4", *how)
    assert (run.finish(), run.out) == (0, ["lyb"])
    assert {(hands["roi"], len(hands["hands"])) for hands in listener.json()} == {(None, 0)}
