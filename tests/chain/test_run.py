import json
import re
import shutil
import subprocess
import sys
import wave
from pathlib import Path
from urllib.request import urlopen

import pytest

from tests.standins.commands import commands, eventually
from tests.standins.pulse import pulse_server, recording

QUIETLY = ("--headless", "--json", "--audio-out", "sound")


def test_a_video_is_read_spoken_and_heard_by_a_listener(signwire, clip, tmp_path):
    listener = signwire("listen", "prediction")
    run = signwire("run", "--source", clip, "--classifiers", 2, *QUIETLY)
    assert (run.finish(), run.err) == (0, [])
    (word,) = run.json()
    assert (word["text"], word["spelled"]) == ("dog", "dog")
    assert 0 < word["start"] < word["end"]
    with wave.open(str(tmp_path / "sound/000001-dog.wav")) as sound:
        assert sound.getnframes() / sound.getframerate() > 0.2
    assert {prediction["label"] for prediction in listener.json()} >= set("dog")


def test_a_real_person_s_word_is_read_though_the_hand_stays_up(signwire, data):
    run = signwire("run", "--source", data / "dev/clips/sakura_words/dog.mp4", *QUIETLY)
    assert run.finish() == 0, run.err
    assert [word["text"] for word in run.json()] == ["dog"]


@pytest.fixture(scope="module")
def demo(settings, tmp_path_factory):
    """A finished demo, with a trace of its network calls if strace is installed."""
    strace = ("strace", "-f", "--seccomp-bpf", "-e", "trace=network", "-o", "trace")
    with commands(settings, tmp_path_factory.mktemp("demo")) as signwire:
        under = strace if shutil.which("strace") else ()
        command = signwire("demo", "I ML", "--headless", under=under)
        assert command.finish() == 0
    return command


def test_the_demo_says_its_text_and_that_its_hand_is_rendered(demo):
    assert demo.out == ["i", "ml"]
    assert "rendered" in demo.err[0]
    assert len(list((demo.folder / "signwire-speech").glob("*.wav"))) == 2


def test_nothing_leaves_the_machine_or_listens_beyond_it(demo):
    if not shutil.which("strace"):
        pytest.skip("strace is not installed")
    trace = (demo.folder / "trace").read_text()
    addresses = set(re.findall(r'sa_family=AF_INET6?, [^}]*?"([^"]+)"', trace))
    assert addresses == {"127.0.0.1"}
    assert "htons(53)" not in trace


def test_with_no_screen_and_no_speaker_the_text_goes_on(signwire, clip):
    run = signwire("run", "--source", clip, "--audio-device", "no such device")
    assert (run.finish(), run.out) == (0, ["dog"])
    assert len(run.err) == 2
    assert "The page is at http://127.0.0.1:" in run.err[1]


def test_the_chain_runs_on_mediapipe_and_gtts(signwire, clip, mediapipe_python):
    """In a network of its own, where a stand-in answers for Google's voice."""
    alone = ("unshare", "--map-root-user", "--net")
    if not shutil.which("ip") or subprocess.call([*alone, "true"]):
        pytest.skip("mediapipe reports to Google, and `unshare` and `ip` cannot cut it off here")
    run = signwire(
        *("run", "--source", clip, "--tracker", "mediapipe", "--voice", "gtts", *QUIETLY),
        under=(*alone, sys.executable, "-m", "tests.standins.google_voice"),
        python=mediapipe_python,
        PYTHONPATH=str(Path(__file__).parents[2]),
    )
    assert run.finish() == 0, run.err
    word, asked = run.json()
    assert (word["text"], asked) == ("dog", ["dog"])


def test_the_voice_reaches_a_call_through_a_sink_that_is_not_the_default(signwire, clip):
    with (
        pulse_server() as pulse,
        recording(pulse, "call") as call,
        recording(pulse, "speakers") as room,
    ):
        server = {name: value for name, value in pulse.items() if name != "HOME"}
        run = signwire("run", "--source", clip, "--headless", "--audio-device", "call", **server)
        heard = []
        while run.process.poll() is None:
            heard.append((call(), room()))
    assert (run.finish(), run.out) == (0, ["dog"])
    in_call, in_room = map(sum, zip(*heard, strict=True))
    assert (in_call > 10, in_room) == (True, 0)


def test_run_waits_for_a_browser_s_camera_and_opens_the_page(signwire, tmp_path):
    """A script stands in for the browser."""
    (tmp_path / "browser").write_text('#!/bin/sh\necho "$1" > opening && mv opening opened\n')
    (tmp_path / "browser").chmod(0o700)
    run = signwire("run", BROWSER="./browser", WAYLAND_DISPLAY="none")
    eventually((tmp_path / "opened").exists)
    with urlopen((tmp_path / "opened").read_text().strip() + "api/about") as answer:
        assert json.load(answer)["camera"] is None
    assert "capture" not in run.services()
