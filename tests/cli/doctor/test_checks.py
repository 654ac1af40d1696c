"""Each fault is real, but for a processor's flags, permissions and a machine with no PortAudio."""

import os
import socket
import sys

import pytest
from msgspec.structs import replace

from signwire import devices, downloads, keys
from signwire.settings import BROWSER
from signwire_cli.doctor import checks
from signwire_cli.doctor.findings import finding_of
from tests.standins.bus import free_bus
from tests.standins.footage import numbered, write_clip
from tests.standins.redis import redis_server


@pytest.fixture
def check(settings, tmp_path):
    def run(name, **changes):
        changes = {"data": tmp_path / "data", "bus": free_bus()} | changes
        return " ".join(finding_of(checks.CHECKS[name], replace(settings, **changes)))

    return run


def starts(text, opening, *parts):
    return text.startswith(opening) and all(part in text for part in parts)


def test_a_camera_matters_only_if_it_is_the_source(check, tmp_path, monkeypatch):
    assert starts(check("camera", source="/dev/null"), "FAULT", "busy", "Close any other")
    monkeypatch.setattr(devices, "DEVICES", tmp_path / "dev")
    assert starts(check("camera", source="0"), "FAULT There is no camera", "Plug one in")
    assert starts(check("camera", source=BROWSER), "note", "There is no camera")
    video = write_clip(tmp_path / "a.mp4", numbered(2))
    assert starts(check("camera", source=str(video)), "ok")


def test_a_stream_that_refuses_is_named_without_its_password(check):
    address = free_bus().removeprefix("tcp://")
    found = check("camera", source=f"rtsp://me:secret@{address}/live")
    assert starts(found, f"FAULT Cannot open rtsp://{address}", "refused")
    assert "secret" not in found


def test_portaudio_matters_only_if_words_go_to_a_speaker(check, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", None)
    assert starts(check("sound"), "FAULT PortAudio is missing", "libportaudio2")
    assert starts(check("sound", source=BROWSER), "note", "PortAudio is missing")
    assert starts(check("sound", audio_out=tmp_path / "words"), "ok")


@pytest.mark.parametrize(
    ("name", "hashes"), [("tracker", downloads.NETWORKS_SHA256), ("voice", downloads.VOICE_SHA256)]
)
def test_models_are_judged_and_never_fetched(check, tmp_path, monkeypatch, name, hashes):
    monkeypatch.setattr(downloads, "_install", lambda *_: pytest.fail("It downloads"))
    corrupt, missing = hashes
    (tmp_path / corrupt).write_text("half")
    found = check(name, cache=tmp_path, models=None)
    assert starts(found, "note", f"{corrupt} is corrupt", f"{missing} is missing")
    assert starts(check(name, models=tmp_path), "FAULT", "no intact copy", "Copy it there")
    found = check(name, cache=tmp_path / corrupt / "cache", models=None)
    assert starts(found, "FAULT Cannot write", "SIGNWIRE_CACHE")


def test_two_packages_that_hold_cv2_are_named(check, tmp_path, monkeypatch):
    assert starts(check("opencv"), "ok")
    (record := tmp_path / "opencv_contrib_python-5.0.dist-info").mkdir()
    (record / "METADATA").write_text("Name: opencv-contrib-python\nVersion: 5.0\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert starts(check("opencv"), "FAULT", "pip uninstall opencv-contrib-python opencv-python")
    assert starts(check("opencv", tracker="mediapipe"), "note")


def test_a_processor_without_vnni_is_only_noted(check, tmp_path, monkeypatch):
    monkeypatch.setattr(checks, "CPU_INFO", tmp_path / "cpuinfo")
    checks.CPU_INFO.write_text("flags : sse4_2 avx2 fma\n")
    assert starts(check("processor"), "note", "more CPU")


def test_a_damaged_pack_is_a_fault_only_if_it_is_the_alphabet(check, tmp_path):
    (folder := tmp_path / "data/packs/mine").mkdir(parents=True)
    (folder / "pack.json").write_text("{")
    assert starts(check("pack", alphabet=str(folder)), "FAULT", "damaged", "--alphabet")
    assert starts(check("pack"), "note", "mine", "damaged")


@pytest.mark.parametrize(
    ("text", "opening"), [("Zoë Ann", "ok"), ("# None yet", "note"), ("R2D2", "FAULT")]
)
def test_the_vocabulary_is_read(check, tmp_path, text, opening):
    (tmp_path / "names.txt").write_text(text, "utf-8")
    assert starts(check("vocabulary", vocabulary=tmp_path / "names.txt"), opening, "names.txt")


def test_a_bad_data_folder_and_a_damaged_store_are_found(check, tmp_path):
    (tmp_path / "sessions.db").write_text("Dear reader," * 99)
    assert starts(check("store", data=tmp_path), "FAULT", "not a database", "Move it away")
    assert starts(check("data", data=tmp_path / "sessions.db"), "FAULT", "SIGNWIRE_DATA")


def test_a_read_only_folder_is_a_fault(check, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda _, mode: not mode & os.W_OK)  # Root may write to any.
    assert starts(check("data"), "FAULT Cannot write", "SIGNWIRE_DATA")
    assert starts(check("sound", audio_out=tmp_path), "FAULT Cannot write", "--audio-out")


def test_redis_is_tried_with_its_password_and_left_as_it_was(check, tmp_path):
    with redis_server(tmp_path, "--requirepass", "sesame") as server:
        url, client = server.url.replace("//", "//:sesame@"), server.client(password="sesame")
        assert (check("store", redis=url), client.keys()) == (
            "ok Transcripts are kept in Redis",
            [],
        )
        refused = check("store", redis=url.replace("sesame", "barley"))
        assert starts(refused, "FAULT", "invalid username-password")
        assert "barley" not in refused
        client.config_set("appendonly", "no")
        assert starts(check("store", redis=url), "note", "appendonly yes")
    assert starts(check("store", redis=url), "FAULT", "refused", "Start Redis")


@pytest.mark.parametrize(("name", "step", "option"), [("bus", 2, "--bus"), ("page", 3, "--port")])
def test_a_port_in_use_is_named(check, name, step, option):
    bus = free_bus()
    port = int(bus.rpartition(":")[2]) + step
    with socket.create_server(("127.0.0.1", port)):
        assert starts(check(name, bus=bus), "FAULT", f":{port}", "in use", option)
    assert starts(check(name, bus=bus), "ok")


def test_keys_that_are_missing_or_do_not_match_are_found_and_the_advice_mends_them(check, tmp_path):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    assert starts(check("keys", bus="tcp://0.0.0.0:7470"), "FAULT", "needs keys")
    assert starts(check("keys", keys=ours), "FAULT Cannot read", "signwire keys")
    assert [*keys.make_keys(ours), *keys.make_keys(theirs)]
    for public in (keys.BROKER_PUBLIC, keys.SERVICE_PUBLIC):
        (theirs / public).replace(ours / public)
        assert starts(check("keys", keys=ours), f"FAULT {ours / public} is not the pair")
        (ours / public).unlink()
        assert list(keys.make_keys(ours)) == [ours / public]
        assert starts(check("keys", keys=ours), "ok")


def test_a_virtual_camera_s_driver_matters_only_for_video_out(check, tmp_path, monkeypatch):
    monkeypatch.setattr(devices, "VIRTUAL_DEVICES", tmp_path)
    assert starts(check("video-out", video_out="camera"), "FAULT", "modprobe v4l2loopback")
    assert starts(check("video-out"), "note", "modprobe v4l2loopback")
    assert starts(check("video-out", video_out="a.mp4", source=BROWSER), "FAULT", "--source")
