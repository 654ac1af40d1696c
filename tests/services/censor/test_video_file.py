import resource
import signal
import subprocess
import sys
from contextlib import closing

import av
import numpy as np
import pytest

from signwire.errors import SignwireError
from signwire.video.reading import read_video
from signwire_censor.outlets import check_video_out, open_outlet
from tests.standins.footage import number_of, numbered

NOW = 1_800_000_000.25
SUFFIXES = [".mp4", ".mov", ".m4v", ".mkv"]
KILLED = """
import os, signal, sys
import numpy as np
from signwire_censor.outlets import open_outlet

outlets = [open_outlet(name) for name in sys.argv[1:]]
for n in range(100):
    for outlet in outlets:
        outlet.write(np.full((48, 64, 3), n, np.uint8), n / 30)
os.kill(os.getpid(), signal.SIGKILL)
"""


def record(path, images, times):
    with closing(open_outlet(str(path))) as outlet:
        for image, time in zip(images, times, strict=True):
            outlet.write(image, NOW + time)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_frames_keep_their_own_times(tmp_path, suffix):
    uneven_s = [0, 0.031, 0.07, 0.6, 7.5, 7.52, 90, 90.1]

    record(tmp_path / f"a{suffix}", numbered(8), uneven_s)

    times, images = zip(*read_video(tmp_path / f"a{suffix}"), strict=True)
    assert times == pytest.approx(uneven_s, abs=0.001)
    assert list(map(number_of, images)) == list(range(8))


def test_a_new_size_is_letterboxed(tmp_path):
    record(
        tmp_path / "a.mp4",
        [np.full((47, 63, 3), 255, np.uint8), np.full((96, 64, 3), 255, np.uint8)],
        [0, 1],
    )

    _, (_, image) = read_video(tmp_path / "a.mp4")
    assert image.shape == (48, 64, 3)
    assert np.flatnonzero(image.mean(axis=(0, 2)) > 128).tolist() == list(range(16, 48))


def test_a_kill_loses_at_most_half_a_second(tmp_path):
    paths = [tmp_path / f"a{suffix}" for suffix in SUFFIXES]

    process = subprocess.run([sys.executable, "-c", KILLED, *paths], timeout=60)

    assert process.returncode == -signal.SIGKILL
    for path in paths:
        assert len(list(read_video(path))) >= 100 - 16


def test_a_restart_goes_on_in_a_new_file(tmp_path, caplog):
    for count in (1, 2, 3):
        record(tmp_path / "a.mp4", numbered(count), range(count))

    counts = {path.name: len(list(read_video(path))) for path in tmp_path.iterdir()}
    assert counts == {"a.mp4": 1, "a-2.mp4": 2, "a-3.mp4": 3}
    assert "a-2.mp4" in caplog.text


def test_no_picture_makes_no_file(tmp_path):
    check_video_out(str(tmp_path / "a.mp4"), "rtsp://camera/" + "a" * 300)
    record(tmp_path / "a.mp4", [], [])

    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("old.mp4", "exists already"),
        ("source.mp4", "it is the input"),
        ("a.webm", "must end in .mp4"),
        ("missing/a.mp4", "No such file"),
    ],
)
def test_a_bad_name_is_refused(tmp_path, name, complaint):
    (tmp_path / "old.mp4").touch()
    (tmp_path / "source.mp4").touch()

    with pytest.raises(SignwireError, match=complaint):
        check_video_out(str(tmp_path / name), str(tmp_path / "source.mp4"))


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
def test_running_out_of_room_is_one_line_and_keeps_what_was_written(tmp_path, suffix):
    noise = np.random.default_rng(0).integers(0, 256, (200, 96, 128, 3), np.uint8)
    path = tmp_path / f"a{suffix}"
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, limits[1]))
    try:
        with pytest.raises(SignwireError, match=r"^Cannot write .*: File too large$"):
            record(path, noise, np.arange(200) / 30)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    with av.open(path) as container:
        assert next(container.decode(video=0)).width == 128
