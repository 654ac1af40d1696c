import os
import wave
from fractions import Fraction

import cv2
import numpy as np
import pytest

from signwire.errors import SignwireError
from signwire.messages import MAX_SIDE_PX
from signwire.video.reading import check_video, read_video, scan_video
from tests.standins.footage import cut, number_of, numbered, write_clip
from tests.standins.loopback import Handler, Server


def noise(count=20):
    return list(np.random.default_rng(0).integers(0, 256, (count, 48, 64, 3), np.uint8))


def ten_bit(stream):
    stream.codec_context.pix_fmt = "yuv420p10le"
    stream.codec_context.options = {"x265-params": "log-level=none"}


@pytest.fixture
def refusal(capfd):
    """The one line with which both `check_video` and `read_video` refuse a file."""

    def refuse(path):
        with pytest.raises(SignwireError) as checked:
            check_video(path)
        with pytest.raises(SignwireError) as read:
            next(read_video(path))
        line = str(checked.value)
        assert line == str(read.value)
        assert str(path) in line
        assert "\n" not in line
        assert capfd.readouterr().err == ""
        return line.replace(str(path), "")

    return refuse


@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("plain.mp4", {}),
        ("http:café 100%d.mp4", {}),
        ("late start.ts", {}),
        ("no times.h264", {}),
        ("pictures.mjpeg", {"codec": "mjpeg"}),
        ("old.avi", {"codec": "mpeg4"}),
        ("browser.webm", {"codec": "libvpx", "live": "1"}),
        ("phone.mov", {"codec": "libx265", "prepare": ten_bit}),
    ],
)
def test_gives_every_frame_in_order_with_its_time(tmp_path, monkeypatch, name, how):
    monkeypatch.chdir(tmp_path)
    path = write_clip(tmp_path / name, numbered(10), fps=25, **how).relative_to(tmp_path)
    times, images = zip(*read_video(path), strict=True)
    assert times == pytest.approx(np.arange(10) / 25)
    assert [number_of(image) for image in images] == list(range(10))


@pytest.mark.parametrize(("name", "codec"), [("a.gif", "gif"), ("a.webm", "libvpx-vp9")])
def test_an_odd_size_comes_as_contiguous_blue_green_red(tmp_path, name, codec):
    blue = np.full((37, 51, 3), (255, 0, 0), np.uint8)
    _, image = next(read_video(write_clip(tmp_path / name, [blue] * 2, codec=codec)))
    assert image.flags.c_contiguous
    np.testing.assert_allclose(image.astype(int), blue, atol=8)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_scan_gives_the_same_frames_and_its_progress_with_no_duration(tmp_path, threads):
    path, shares = write_clip(tmp_path / "a.webm", noise(40), codec="libvpx", live="1"), []
    scanned = scan_video(path, shares.append, threads)
    for (time, image), read in zip(scanned, read_video(path), strict=True):
        assert (time, image.tobytes()) == (read[0], read[1].tobytes())
    assert shares == sorted(shares)
    assert shares[0] < 0.5 < shares[-1] <= 1


def test_a_variable_rate_keeps_its_times(tmp_path):
    times = [0, 0.02, 0.3, 0.31, 1.5]
    path = write_clip(tmp_path / "a.mp4", numbered(5), times=times)
    assert [time for time, _ in read_video(path)] == pytest.approx(times)


def test_times_keep_rising_where_the_clock_starts_again(tmp_path):
    path = write_clip(tmp_path / "a.ts", numbered(10))
    path.write_bytes(path.read_bytes() * 2)
    assert [time for time, _ in read_video(path)] == pytest.approx(np.arange(20) / 50)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_a_rotation_tag_is_obeyed(tmp_path, turns, mirrored):
    stored = np.zeros((48, 64, 3), np.uint8)
    stored[:16, :32] = 255
    path = write_clip(
        tmp_path / "a.mp4",
        [stored],
        prepare=lambda stream: stream.set_display_rotation(90 * turns, hflip=mirrored),
    )
    shown = np.rot90(stored, turns)[:, :: -1 if mirrored else 1]
    _, image = next(read_video(path))
    assert np.array_equal(image > 127, shown > 127)


def test_wide_pixels_are_made_square(tmp_path):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(3, 2)

    _, image = next(read_video(write_clip(tmp_path / "a.mp4", numbered(1), prepare=widen)))
    assert image.shape == (48, 96, 3)


def test_the_duration_is_given_when_the_file_states_it(tmp_path):
    assert check_video(write_clip(tmp_path / "a.mp4", numbered(25))) == pytest.approx(0.5)
    live = write_clip(tmp_path / "a.webm", numbered(25), codec="libvpx", live="1")
    assert check_video(live) is None


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "No such file"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.mkdir(), "is a folder"),
        (os.mkfifo, "is a device or pipe"),
        (lambda path: path.write_text("Dear reader,\n" * 99), "is not a video"),
    ],
)
def test_what_is_no_video_file_is_refused(tmp_path, refusal, make, cause):
    make(tmp_path / "a.mp4")
    assert cause in refusal(tmp_path / "a.mp4")


def test_text_that_ffmpeg_would_draw_is_refused(tmp_path, refusal):
    (tmp_path / "a.txt").write_text("Dear reader,\n" * 999)
    assert "has no video" in refusal(tmp_path / "a.txt")


def test_sound_alone_is_refused(tmp_path, refusal):
    with wave.open(str(tmp_path / "a.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(8000))
    assert "has no video" in refusal(tmp_path / "a.wav")


def test_a_still_picture_is_refused(tmp_path, refusal):
    cv2.imwrite(tmp_path / "a.png", numbered(1)[0])
    assert "still picture" in refusal(tmp_path / "a.png")


@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("index last.mp4", {}),
        ("index first.mp4", {"movflags": "faststart"}),
        ("fragments.mp4", {"movflags": "frag_keyframe+empty_moov"}),
        ("a.mkv", {}),
        ("a.webm", {"codec": "libvpx"}),
        ("a.avi", {"codec": "mpeg4"}),
    ],
)
def test_a_cut_file_is_refused_before_its_first_frame(tmp_path, refusal, name, how):
    assert "truncated" in refusal(cut(write_clip(tmp_path / name, noise(), **how)))


@pytest.mark.parametrize("threads", [1, 8])
@pytest.mark.parametrize("intact", [0.5, 0.9])
def test_damage_part_way_is_reported_when_it_is_reached(tmp_path, intact, threads):
    path = write_clip(tmp_path / "a.mp4", noise(), movflags="faststart")
    size = path.stat().st_size
    path.write_bytes(path.read_bytes()[: int(size * intact)].ljust(size, b"\0"))
    next(read_video(path))
    with pytest.raises(SignwireError, match="damaged after frame"):
        list(scan_video(path, threads=threads))


def test_an_over_size_video_is_refused(tmp_path, refusal):
    path = write_clip(tmp_path / "a.mkv", numbered(1, MAX_SIDE_PX + 2, 16), codec="mjpeg")
    assert "too large" in refusal(path)


def test_a_playlist_cannot_reach_the_network(tmp_path, refusal):
    with Server(Handler).running() as server:
        callers = []
        server.verify_request = lambda _, address: callers.append(address)
        lines = ["#EXTM3U", "#EXT-X-TARGETDURATION:1", "#EXTINF:1,"]
        lines += [f"http://{server.address}/a.ts", "#EXT-X-ENDLIST"]
        (tmp_path / "a.m3u8").write_text("\n".join(lines))
        assert "not a video" in refusal(tmp_path / "a.m3u8")
    assert callers == []
