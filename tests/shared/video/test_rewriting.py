import os
from fractions import Fraction

import av
import numpy as np
import PIL.Image
import pytest

from signwire.errors import SignwireError
from signwire.video.reading import read_video
from signwire.video.rewriting import rewrite_video
from tests.standins.footage import number_of, numbered, write_clip

RATE_HZ = 48_000
UNEVEN_S = [0, 0.04, 0.08, 0.3, 0.33, 0.9]


def unchanged(_, image):
    return image


def flash_and_beep(path, codecs=("aac",), video_start_s=0, sound_start_s=0):
    """The flash and each track's beep come at 0.6 s on the file's clock."""
    with av.open(path, "w") as container:
        video = container.add_stream("libx264", 25, width=64, height=48)
        sounds = [container.add_stream(codec, RATE_HZ, layout="mono") for codec in codecs]
        for n in range(round(video_start_s * 25), 25):
            frame = av.VideoFrame.from_ndarray(np.full((48, 64, 3), 255 * (n == 15), np.uint8))
            frame.pts = n
            container.mux(video.encode(frame))
        container.mux(video.encode())
        times = np.arange(sound_start_s, 1, 1 / RATE_HZ)
        wave = (np.sin(6000 * times) * (abs(times - 0.65) < 0.05)).astype(np.float32)
        for sound in sounds:
            frame = av.AudioFrame.from_ndarray(wave[None], "flt", "mono")
            frame.sample_rate, frame.time_base = RATE_HZ, Fraction(1, RATE_HZ)
            frame.pts = round(sound_start_s * RATE_HZ)
            container.mux([*sound.encode(frame), *sound.encode()])
    return path


def beeps_after_flash_s(path, track=0):
    with av.open(path) as container:
        frames = [f for f in container.decode(video=0) if f.to_ndarray()[0, 0] > 128]
        flashes = [float(f.dts * f.time_base) if path.suffix == ".avi" else f.time for f in frames]
    with av.open(path) as container:
        resampler = av.AudioResampler("flt", "mono")
        frames = [out for f in container.decode(audio=track) for out in resampler.resample(f)]
    loud = np.concatenate(
        [f.time + np.flatnonzero(abs(f.to_ndarray()) > 0.3) / f.sample_rate for f in frames]
    )
    return loud[np.diff(loud, prepend=-1) > 0.2] - flashes


def sound_packets(path, track):
    with av.open(path) as container:
        return [bytes(packet) for packet in container.demux(audio=track)]


@pytest.mark.parametrize("suffix", [".mp4", ".MOV", ".m4v", ".mkv", ".webm", ".avi", ".gif"])
def test_each_frame_is_edited_once_and_keeps_its_time(tmp_path, suffix):
    source = write_clip(tmp_path / "in.mkv", numbered(6), times=UNEVEN_S)
    target, seen = tmp_path / f"out{suffix}", []

    def edit(time, image):
        seen.append((time, image.tobytes()))
        image = image.copy()
        image[:, :32] = 255
        return image

    rewrite_video(source, target, edit)

    assert seen == [(time, image.tobytes()) for time, image in read_video(source)]
    times, images = zip(*read_video(target), strict=True)
    assert times == pytest.approx(UNEVEN_S, abs=0.001)
    assert [number_of(image[:, 40:]) for image in images] == list(range(6))
    assert min(image[:, :28].min() for image in images) > 240


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".gif"])
def test_a_long_last_frame_keeps_its_length(tmp_path, suffix):
    first, *rest = map(PIL.Image.fromarray, numbered(3))
    first.save(tmp_path / "in.gif", save_all=True, append_images=rest, duration=[100, 100, 800])

    rewrite_video(tmp_path / "in.gif", tmp_path / "between.mp4", unchanged)
    rewrite_video(tmp_path / "between.mp4", tmp_path / f"out{suffix}", unchanged)

    with av.open(tmp_path / f"out{suffix}") as container:
        assert container.duration / av.time_base == pytest.approx(1)


def test_a_gif_drops_the_frames_that_would_slow_it_down(tmp_path):
    rewrite_video(
        write_clip(tmp_path / "a.mp4", numbered(20), fps=100), tmp_path / "a.gif", unchanged
    )

    assert np.diff([time for time, _ in read_video(tmp_path / "a.gif")]) == pytest.approx(
        [0.02] * 9
    )


def test_an_avi_with_reordered_frames_keeps_its_pace(tmp_path):
    source = write_clip(tmp_path / "a.avi", numbered(1) * 20, fps=10)

    rewrite_video(source, tmp_path / "a.mp4", unchanged)

    assert [time for time, _ in read_video(tmp_path / "a.mp4")] == pytest.approx(np.arange(20) / 10)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".webm", ".avi"])
@pytest.mark.parametrize("starts_s", [(0, 0), (0.4, 0), (0, 0.3)])
def test_every_sound_track_stays_in_sync(tmp_path, suffix, starts_s):
    source = flash_and_beep(tmp_path / "in.mov", ["aac", "pcm_u8"], *starts_s)

    rewrite_video(source, tmp_path / f"out{suffix}", unchanged)

    for track in range(2):
        assert beeps_after_flash_s(tmp_path / f"out{suffix}", track) == pytest.approx([0], abs=0.01)


def test_sound_is_copied_where_the_container_takes_it(tmp_path):
    source = flash_and_beep(tmp_path / "in.mp4", ["aac", "ac3"])

    rewrite_video(source, tmp_path / "out.mkv", unchanged)

    for track in range(2):
        assert sound_packets(tmp_path / "out.mkv", track) == sound_packets(source, track)


def test_joined_recordings_stay_in_sync(tmp_path):
    source = flash_and_beep(tmp_path / "in.ts")
    source.write_bytes(source.read_bytes() * 3)

    rewrite_video(source, tmp_path / "out.mkv", unchanged)

    assert beeps_after_flash_s(tmp_path / "out.mkv") == pytest.approx([0, 0, 0], abs=0.01)


@pytest.mark.parametrize(
    "prepare",
    [
        lambda stream: stream.set_display_rotation(90),
        lambda stream: stream.set_display_rotation(270, hflip=True),
        lambda stream: setattr(stream.cctx, "sample_aspect_ratio", Fraction(2)),
    ],
)
def test_the_copy_is_shown_the_same_way_up(tmp_path, prepare):
    image = np.zeros((48, 64, 3), np.uint8)
    image[:16, :32] = 255
    source = write_clip(tmp_path / "in.mp4", [image] * 2, prepare=prepare)

    rewrite_video(source, tmp_path / "out.mp4", unchanged)

    (_, before), (_, after) = next(read_video(source)), next(read_video(tmp_path / "out.mp4"))
    assert before.shape != image.shape
    assert np.abs(after.astype(int) - before).mean() < 2


@pytest.mark.parametrize("tags", [(1, 1, 1, 1), (1, 2, 1, 13), (6, 2, 6, 6), (9, 1, 9, 18)])
def test_colours_and_their_tags_are_kept(tmp_path, tags):
    def tag(stream):
        codec = stream.cctx
        codec.colorspace, codec.color_range, codec.color_primaries, codec.color_trc = tags

    red = np.full((48, 64, 3), (60, 70, 190), np.uint8)
    source = write_clip(tmp_path / "in.mp4", [red] * 2, prepare=tag)

    rewrite_video(source, tmp_path / "out.mp4", unchanged)

    with av.open(source) as old, av.open(tmp_path / "out.mp4") as new:
        before, after = next(old.decode(video=0)), next(new.decode(video=0))
    assert (after.colorspace, after.color_range, after.color_primaries, after.color_trc) == tags
    assert after.to_ndarray().astype(int) == pytest.approx(before.to_ndarray(), abs=1)


@pytest.mark.parametrize(
    ("codec", "pixel_format"),
    [
        ("libx264", "yuv420p"),
        ("libx264", "yuv422p10le"),
        ("mjpeg", "yuvj420p"),
        ("png", "rgb24"),
        ("png", "gray"),
    ],
)
def test_a_frame_looks_the_same_whether_or_not_it_was_edited(tmp_path, codec, pixel_format):
    def prepare(stream):
        stream.cctx.pix_fmt = pixel_format

    image = np.full((38, 50, 3), (60, 70, 190), np.uint8)
    image[:16] = 220, 170, 30
    source = write_clip(tmp_path / "in.mov", [image] * 2, codec=codec, prepare=prepare)

    rewrite_video(source, tmp_path / "out.mp4", lambda time, image: image.copy() if time else image)

    _, before = next(read_video(source))
    for _, after in read_video(tmp_path / "out.mp4"):
        assert np.abs(after.astype(int) - before)[[4, 30]].max() <= 5


def test_no_other_picture_or_tag_is_carried_over(tmp_path):
    with av.open(tmp_path / "in.mkv", "w") as container:
        container.metadata["comment"] = "a secret"
        streams = [container.add_stream("libx264", 25, width=64, height=48) for _ in range(2)]
        container.add_attachment("cover.bin", "application/octet-stream", b"a secret")
        for stream in streams:
            container.mux([*stream.encode(av.VideoFrame(64, 48)), *stream.encode()])

    rewrite_video(tmp_path / "in.mkv", tmp_path / "out.mkv", unchanged)

    assert b"a secret" not in (tmp_path / "out.mkv").read_bytes()
    with av.open(tmp_path / "out.mkv") as container:
        assert len(container.streams) == 1


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_the_input_is_never_overwritten(tmp_path, link):
    source = write_clip(tmp_path / "a.mp4", numbered(2))
    link(source, tmp_path / "b.mp4")

    for target in (source, tmp_path / "b.mp4"):
        with pytest.raises(SignwireError, match="it is the input"):
            rewrite_video(source, target, unchanged)


def test_an_interruption_leaves_nothing(tmp_path):
    def interrupt(time, image):
        if time > 0.8:
            raise KeyboardInterrupt
        return image

    source = flash_and_beep(tmp_path / "in.mp4")

    with pytest.raises(KeyboardInterrupt):
        rewrite_video(source, tmp_path / "out.webm", interrupt)

    assert list(tmp_path.iterdir()) == [source]
