"""`cv2.VideoCapture` and the folder of devices are stand-ins: no test opens a real camera."""

import itertools
import os
import queue
import select
import threading

import cv2
import numpy as np
import pytest

from signwire import devices
from signwire.errors import SignwireError
from signwire.messages import End
from signwire_capture import service
from signwire_capture.sources import check_source
from tests.standins.footage import number_of, numbered

PICTURES = numbered(5)


class Webcam:
    """Each read waits for what the test shows it. None is a failed read."""

    def __init__(self):
        self.shown = queue.Queue()
        self.reads = threading.Semaphore(0)
        self.opened = []
        self.releases = 0

    def __call__(self, device, *_):
        self.opened.append(device)
        return self

    def show(self, *pictures):
        for picture in pictures:
            self.shown.put(picture)

    def wait_for_reads(self, count):
        assert all(self.reads.acquire(timeout=10) for _ in range(count))

    def read(self):
        shown = self.shown
        self.reads.release()
        picture = shown.get()
        return picture is not None, picture

    def release(self):
        self.releases += 1


@pytest.fixture
def device(tmp_path, monkeypatch):
    monkeypatch.setattr(devices, "DEVICES", tmp_path.resolve())
    monkeypatch.setattr(devices, "PLATFORM", "linux")
    path = tmp_path.resolve() / "video0"
    path.touch()
    return path


@pytest.fixture
def webcam(device, monkeypatch, capture):
    webcam = Webcam()
    monkeypatch.setattr(cv2, "VideoCapture", webcam)
    yield webcam
    webcam.show(None, None)


@pytest.fixture
def run(webcam, capture):
    webcam.show(PICTURES[0])
    run = capture("0")
    run.next_frame()
    return run


def test_an_index_a_path_and_a_link_name_the_same_camera(webcam, device, capture):
    link = device.parent / "link"
    link.symlink_to(device)
    for source in ("0", device, link):
        webcam.show(PICTURES[3], None)
        run = capture(source)
        assert number_of(run.next_frame().pixels) == 3
        run.until(lambda run=run: run.ends)
    assert webcam.opened == [str(device), str(device), str(link)]


def test_only_the_newest_frame_is_kept_and_the_rest_are_counted(webcam, run):
    webcam.show(*PICTURES[1:])
    webcam.wait_for_reads(len(PICTURES) + 1)
    frame = run.next_frame()
    assert (frame.seq, number_of(frame.pixels)) == (1, 4)
    assert frame.time > run.frames[0].time
    assert run.service.drops == {"stale": 3}


def test_the_bell_rings_for_a_new_picture(webcam, run):
    run.tick(0)
    assert not select.select([run.service.bell], [], [], 0)[0]
    webcam.show(PICTURES[1])
    assert select.select([run.service.bell], [], [], 20)[0]


def test_a_missing_camera_is_refused_with_those_that_exist(webcam, device):
    for source in ("7", str(device.with_name("video7"))):
        with pytest.raises(SignwireError, match=f"no camera at .*video7. Try one of {device}"):
            check_source(source)


def test_a_forbidden_camera_is_refused(webcam, monkeypatch):
    monkeypatch.setattr(os, "access", lambda _, mode: mode == os.F_OK)  # Root may open anything.
    with pytest.raises(SignwireError, match="No permission"):
        check_source("0")


def test_checking_a_camera_does_not_open_it(webcam):
    check_source("0")
    assert webcam.opened == []


def test_a_busy_camera_is_refused_and_let_go(webcam, capture):
    webcam.show(None)
    with pytest.raises(SignwireError, match="Camera 0 is busy"):
        capture("0")
    assert webcam.releases == 1


def test_opencv_itself_refuses_a_device_without_noise(device, capture, capfd):
    with pytest.raises(SignwireError, match="gives no picture"):
        capture(device)
    assert capfd.readouterr().err == ""


def test_a_camera_that_hangs_at_the_start_is_refused(webcam, capture, monkeypatch):
    monkeypatch.setattr(service, "OPEN_TIMEOUT_S", 0.05)
    with pytest.raises(SignwireError, match="gave no picture"):
        capture("0")


def test_a_lost_camera_is_reported_once_and_comes_back_as_a_new_stream(webcam, run, caplog):
    webcam.show(None)
    run.until(lambda: run.ends)
    assert not run.service.vitals().working
    webcam.show(None, None, PICTURES[2])
    frame = run.next_frame(hurry=True)
    assert run.ends == [End(**run.frames[0].header(), stage="capture", reason="lost")]
    assert (frame.seq, number_of(frame.pixels)) == (0, 2)
    assert frame.stream > run.frames[0].stream
    assert caplog.messages == [
        "Camera 0 stopped sending video. Trying again until it is back",
        "Camera 0 is back",
    ]
    assert run.service.vitals().working
    assert not run.service.finished


def test_reopening_backs_off_up_to_a_limit(webcam, run):
    webcam.show(*[None] * 99)
    attempts = []
    for now in itertools.takewhile(lambda _: len(attempts) < 7, itertools.count(0, 0.5)):
        list(run.service.tick(now))
        while run.service._feed:  # Time stands still until the attempt has failed.
            list(run.service.tick(now))
        if len(webcam.opened) > len(attempts):
            attempts.append(now)
    assert np.diff(attempts).tolist() == [0.5, 1, 2, 4, 8, 8]


def test_a_hung_camera_is_lost_and_opened_again(webcam, run):
    webcam.wait_for_reads(2)
    hung, webcam.shown = webcam.shown, queue.Queue()
    webcam.show(PICTURES[1])
    assert run.next_frame(hurry=True).seq == 0
    assert [end.reason for end in run.ends] == ["lost"]
    hung.put(PICTURES[2])
    run.until(lambda: webcam.releases == 1)
