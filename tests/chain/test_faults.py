import signal
import socket

import psutil
import pytest
import zmq

from signwire.errors import USER_ERROR_STATUS
from signwire_cli.commands.live import SERVICES
from tests.standins.commands import eventually


@pytest.fixture
def running(signwire, camera):
    run = signwire("run", "--source", camera, "--headless", "--audio-out", "sound")
    eventually(lambda: len(run.services()) == len(SERVICES))
    return run


def spoken(listener):
    return sum(m["topic"] == "speech" and m["text"] == "dog" for m in listener.json())


def stop(run, how):
    """Returns its status, once no process is left behind."""
    children = run.services().values()
    run.process.send_signal(how)
    status = run.finish()
    eventually(lambda: not any(map(_is_alive, children)))
    return status


def _is_alive(process):
    return _despite_races(lambda: process.status() != psutil.STATUS_ZOMBIE)


def test_services_that_die_are_restarted_but_none_outlives_a_killed_run(signwire, running):
    listener = signwire("listen", "speech")
    eventually(lambda: spoken(listener))
    for service in running.services().values():
        service.kill()
    eventually(lambda: len(running.err) == len(SERVICES))
    before = spoken(listener)
    eventually(lambda: spoken(listener) > before)
    assert stop(running, signal.SIGKILL) == -signal.SIGKILL
    assert sorted(line.split()[1].removesuffix("-1") for line in running.err) == sorted(SERVICES)


def test_a_service_that_keeps_dying_ends_the_run(signwire):
    run = signwire("run", "--source", "browser")

    def kill_broker():
        if "broker" in (services := run.services() if run.process.poll() is None else {}):
            services["broker"].kill()
        return run.err and "times in a minute" in run.err[-1]

    eventually(lambda: _despite_races(kill_broker))
    assert run.finish() == USER_ERROR_STATUS


def _despite_races(action):
    try:
        return action()
    except psutil.Error:
        return False


def test_malformed_messages_are_counted_and_the_chain_lives_until_ctrl_c(signwire, running):
    listener = signwire("listen")
    host, _, port = signwire.bus.rpartition(":")
    with zmq.Context() as context, context.socket(zmq.XPUB) as raw:
        raw.connect(f"{host}:{int(port) + 1}")
        raw.recv()
        for parts in [b"hands/local/", b"\xc1"], [b"word/local/"], [b"what/", b"\x80"]:
            raw.send_multipart(parts)
    eventually(lambda: listener.drops()["malformed"] == 3)
    eventually(lambda: spoken(listener))
    assert (stop(running, signal.SIGINT), running.err) == (0, [])


def test_a_paused_session_is_tracked_but_not_read_and_sigterm_ends_the_run(signwire, running):
    listener = signwire("listen")
    assert signwire("pause").finish() == 0
    eventually(lambda: any(message.get("paused") for message in listener.json()))
    since = len(listener.out)

    def a_whole_word_has_passed():
        labels = iter(m["label"] for m in listener.json()[since:] if "label" in m)
        return all(label in labels for label in ["d", "o", "g", None, "d"])

    eventually(a_whole_word_has_passed)
    assert not {"word", "draft"} & {m["topic"] for m in listener.json()[since:]}
    before = spoken(listener)
    assert signwire("resume").finish() == 0
    eventually(lambda: spoken(listener) > before)
    assert (stop(running, signal.SIGTERM), running.err) == (0, [])


def fails_in_one_line(command, cause):
    assert (command.finish(), command.out) == (USER_ERROR_STATUS, [])
    (line,) = command.err
    assert cause in line


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "bad.mp4"),
        (b"", "empty"),
        (b"just text\n" * 99, "not a video"),
        ("half", "truncated"),
    ],
    ids=["missing", "empty", "text", "truncated"],
)
def test_a_bad_file_is_one_clear_line(signwire, clip, tmp_path, content, cause):
    if content is not None:
        half = clip.read_bytes()[: clip.stat().st_size // 2]
        (tmp_path / "bad.mp4").write_bytes(half if content == "half" else content)
    fails_in_one_line(signwire("run", "--source", "bad.mp4", "--headless"), cause)


def test_a_device_that_gives_no_picture_is_one_clear_line(signwire):
    """/dev/null stands in for a busy camera: it exists, and cannot be read as one."""
    run = signwire("run", "--source", "/dev/null", "--headless", "--audio-out", "sound")
    fails_in_one_line(run, "busy")


def test_a_port_in_use_is_one_clear_line(signwire, clip):
    with socket.create_server(("127.0.0.1", signwire.page_port - 1)):
        fails_in_one_line(signwire("run", "--source", clip, "--headless"), "already in use")


def test_corrupt_models_are_one_clear_line(signwire, clip, tmp_path):
    (tmp_path / "palm_detection_full.tflite").write_bytes(b"junk")
    run = signwire("run", "--source", clip, "--headless", "--models", tmp_path)
    fails_in_one_line(run, "no intact copy")


def test_a_service_s_own_bad_setting_is_one_clear_line(signwire, clip):
    run = signwire("run", "--source", clip, "--headless", "--audio-out", "s", "--vocabulary", "no")
    fails_in_one_line(run, "vocabulary")


def test_pausing_with_nothing_running_is_one_clear_line(signwire):
    fails_in_one_line(signwire("pause"), "Is Signwire running?")
