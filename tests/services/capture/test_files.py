import json
import os
import time

import numpy as np
import pytest

from signwire.errors import SignwireError
from signwire.messages import End, decode, encode
from signwire_capture.bookmark import FRESH_S
from signwire_capture.service import WAIT_S
from signwire_capture.sources import check_source
from tests.standins.cameras import file_server
from tests.standins.footage import number_of, numbered, write_clip


@pytest.fixture(params=["on disk", "over HTTP"])
def source(request, tmp_path):
    path = write_clip(tmp_path / "a.mp4", numbered(10))
    if request.param == "on disk":
        yield path
    else:
        with file_server(path) as server:
            yield server.url


def test_a_file_gives_every_frame_and_then_ends(capture, source):
    run = capture(source)
    run.finish()
    assert [frame.seq for frame in run.frames] == list(range(10))
    assert [number_of(frame.pixels) for frame in run.frames] == list(range(10))
    assert [frame.time for frame in run.frames] == pytest.approx(np.arange(10) / 50)
    last = run.frames[-1]
    assert (last.session, last.width, last.height) == ("desk", 64, 48)
    assert decode(encode(last)) == last
    assert run.messages[10:] == [End(**last.header(), stage="capture", reason="finished")]


def test_no_frame_comes_before_its_time_from_the_first_tick(capture, source):
    run = capture(source)
    first_tick = time.time()
    for _ in range(10):
        frame = run.next_frame()
        assert first_tick <= frame.stream <= time.time() - frame.time + 0.001


def test_a_long_gap_is_waited_out_between_ticks_and_is_no_hang(capture, tmp_path):
    run = capture(write_clip(tmp_path / "a.mkv", numbered(3), times=[0, 0.05, 60]))
    run.until(lambda: len(run.frames) == 2)
    run.skew_s = 60
    run.tick(0)
    assert (len(run.messages), run.service.idle_s) == (2, WAIT_S)


def killed(run, seconds_ago, runtime):
    """Leaves the note that a capture would, had it begun that long ago and been killed."""
    run.next_frame()
    (path,) = runtime.iterdir()
    note = json.loads(path.read_text())
    run.service.close()
    assert not path.exists()
    path.write_text(json.dumps(note | {"began": time.time() - seconds_ago}))
    return path


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts", "a.avi", "a.gif"])
def test_a_restarted_capture_goes_on_from_where_the_clock_has_got_to(capture, tmp_path, name):
    def short_groups(stream):
        stream.codec_context.gop_size = 5

    codec = "gif" if name == "a.gif" else "libx264"
    path = write_clip(tmp_path / name, numbered(30), fps=10, codec=codec, prepare=short_groups)
    first = capture(path)
    killed(first, 1.25, tmp_path / "runtime")
    frame = capture(path).next_frame()
    assert frame.stream + frame.time == pytest.approx(time.time(), abs=1)
    assert frame.time > 1.25
    assert number_of(frame.pixels) == pytest.approx(frame.time * 10, abs=2 * (codec == "gif"))


def test_a_file_that_ran_out_meanwhile_gives_its_last_frame_and_ends(capture, source, tmp_path):
    killed(capture(source), 30, tmp_path / "runtime")
    run = capture(source)
    run.finish()
    assert [number_of(frame.pixels) for frame in run.frames] == [9]
    assert [end.reason for end in run.ends] == ["finished"]


@pytest.mark.parametrize("fault", ["old", "of another file", "damaged"])
def test_a_note_that_does_not_apply_is_ignored(capture, tmp_path, fault):
    clips = [write_clip(tmp_path / name, numbered(10)) for name in ("a.mp4", "b.mp4")]
    note = killed(capture(clips[0]), 30, tmp_path / "runtime")
    if fault == "old":
        os.utime(note, (0, time.time() - 2 * FRESH_S))
    elif fault == "damaged":
        note.write_text("{")
    assert capture(clips[fault == "of another file"]).next_frame().time == 0


@pytest.mark.parametrize("ranges", [True, False])
def test_an_mp4_with_its_index_last_plays_from_any_server(capture, tmp_path, ranges):
    # Megabytes of it, so that FFmpeg cannot seek back within its own buffer.
    noise = np.random.default_rng(0).integers(0, 256, (10, 480, 640, 3), np.uint8)
    path = write_clip(tmp_path / "a.mov", list(noise), codec="png")
    with file_server(path, ranges=ranges) as server:
        run = capture(server.url)
        run.finish()
    assert len(run.frames) == 10


def test_damage_part_way_ends_the_stream_and_is_an_error(capture, tmp_path):
    path = write_clip(tmp_path / "a.mp4", numbered(30), movflags="faststart")
    path.write_bytes(path.read_bytes()[:-100] + bytes(100))
    run = capture(path)
    with pytest.raises(SignwireError, match="damaged"):
        run.finish()
    assert run.ends == [End(**run.frames[-1].header(), stage="capture", reason="lost")]


def test_a_bad_file_is_refused_at_the_start(capture, tmp_path):
    (tmp_path / "a.mp4").touch()
    for start in (check_source, capture):
        with pytest.raises(SignwireError, match="is empty"):
            start(str(tmp_path / "a.mp4"))
