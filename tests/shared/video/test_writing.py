import resource
from pathlib import Path

import av
import numpy as np
import pytest

from signwire.errors import SignwireError
from signwire.video.reading import read_video
from signwire.video.writing import write_video

COLOURS = [(200, 40, 40), (40, 200, 40), (40, 40, 200)]


def frames(width=64, height=48):
    return (np.full((height, width, 3), colour, np.uint8) for colour in COLOURS)


def never_drawn():
    pytest.fail("a frame was asked for")
    yield


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mp4", "h264"), ("a.MOV", "h264"), ("a.mkv", "h264"), ("a.webm", "vp9")]
)
@pytest.mark.parametrize("fps", [10, 30000 / 1001])
def test_a_video_plays_back_with_its_colours_and_times(tmp_path, name, codec, fps):
    path = tmp_path / name

    write_video(path, frames(), fps)

    times, images = zip(*read_video(path), strict=True)
    assert times == pytest.approx(np.arange(3) / fps, abs=0.001)
    assert np.mean(images, axis=(1, 2)) == pytest.approx(np.array(COLOURS), abs=6)
    assert list(tmp_path.iterdir()) == [path]
    with av.open(path) as container:
        context = container.streams.video[0].cctx
        assert (context.name, context.pix_fmt) == (codec, "yuv420p")


def test_an_odd_side_gains_a_line(tmp_path):
    write_video(tmp_path / "a.mp4", frames(63, 47), 10)

    assert {image.shape for _, image in read_video(tmp_path / "a.mp4")} == {(48, 64, 3)}


def test_a_name_with_a_colon_is_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    write_video(Path("take:1.mp4"), frames(), 10)

    assert len(list(read_video(tmp_path / "take:1.mp4"))) == 3


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("a.txt", "must end in .mp4"),
        ("a", "must end in .mp4"),
        ("missing/a.mp4", "No such file or directory"),
        ("folder.mp4", "not a file"),
        ("file/a.mp4", "Not a directory"),
        pytest.param("a" * 300 + ".mp4", "too long", id="long"),
    ],
)
def test_a_bad_path_is_refused_before_any_frame_is_drawn(tmp_path, name, complaint):
    (tmp_path / "folder.mp4").mkdir()
    (tmp_path / "file").touch()

    with pytest.raises(SignwireError, match=f"^Cannot write .*{complaint}"):
        write_video(tmp_path / name, never_drawn(), 10)


def test_an_interruption_leaves_the_old_file_and_nothing_else(tmp_path):
    def interrupted():
        yield from frames()
        raise KeyboardInterrupt

    path = tmp_path / "a.mp4"
    path.write_text("old")

    with pytest.raises(KeyboardInterrupt):
        write_video(path, interrupted(), 10)

    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"


def test_running_out_of_room_is_one_line_and_leaves_nothing(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (10, 480, 640, 3), np.uint8)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        with pytest.raises(SignwireError, match="File too large"):
            write_video(tmp_path / "a.mp4", noise, 10)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    assert not list(tmp_path.iterdir())


def test_no_frames_make_no_file(tmp_path):
    with pytest.raises(SignwireError, match="no frames"):
        write_video(tmp_path / "a.mp4", [], 10)

    assert not list(tmp_path.iterdir())
