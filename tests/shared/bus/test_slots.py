import errno
import os
import threading
from pathlib import Path

import numpy as np
import pytest

from signwire.bus import slots
from signwire.bus.slots import SlotReader, SlotWriter
from signwire.messages import Frame, decode, encode
from signwire.video.frames import borrowed_image, image_of

KEEP_S = 0.5


def frame(shade, side=4):
    pixels = np.full(side * side * 3, shade, np.uint8).data
    return Frame(session="a", stream=1, seq=shade, time=0, width=side, height=side, pixels=pixels)


@pytest.fixture
def writer(memory_folder):
    return SlotWriter(memory_folder / "a.slot", KEEP_S)


@pytest.fixture
def send(writer, memory_folder):
    reader = SlotReader(memory_folder)
    return lambda frame, now: reader.attach(decode(encode(writer.store(frame, now))))


def test_a_frame_lasts_its_time_and_is_never_shown_once_its_slot_is_reused(send):
    first = send(frame(1), 0)
    view, copy = borrowed_image(first), image_of(first)
    send(frame(2), 0.4)
    assert first.intact
    third = send(frame(3), 0.6)
    assert (third.slot, image_of(third).min(), view.min(), copy.max()) == (first.slot, 3, 3, 1)
    assert not first.intact
    assert image_of(first) is None


def test_a_reader_that_races_the_writer_gets_its_own_frame_or_none(send):
    latest, done = [send(frame(0, 600), 0)], threading.Event()

    def write():
        for n in range(1, 1000):
            latest[0] = send(frame(n % 250, 600), n)
            done.wait(0.0002)
        done.set()

    threading.Thread(target=write).start()
    whole = []
    while not done.is_set():
        if (image := image_of(seen := latest[0])) is not None:
            whole.append(image.min() == image.max() == seen.seq)
    assert set(whole) == {True}


def test_slots_are_private_and_as_few_as_the_rate_needs(send, memory_folder):
    for n in range(100):
        send(frame(n), n / 1000)
    for n in range(30):
        send(frame(n, side=8), 1 + n / 10)
    files = list(memory_folder.iterdir())
    assert len(files) == 6
    assert {path.stat().st_mode & 0o777 for path in files} == {0o600}


def test_a_new_writer_clears_what_a_killed_one_left(writer, memory_folder):
    sent = writer.store(frame(1), 0)
    SlotWriter(memory_folder / "a.slot", KEEP_S)
    assert list(memory_folder.iterdir()) == []
    assert image_of(SlotReader(memory_folder).attach(sent)) is None


@pytest.mark.parametrize("limit", ["its own", "the folder's"])
def test_past_a_limit_the_pixels_go_in_the_message(send, memory_folder, monkeypatch, limit):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    if limit == "its own":
        monkeypatch.setattr(slots, "MOST_BYTES", 10)
    else:
        monkeypatch.setattr(os, "posix_fallocate", full)
    assert image_of(send(frame(7), 0)).min() == 7
    assert list(memory_folder.iterdir()) == []


def test_no_picture_is_written_to_a_disk(tmp_path, memory_folder):
    mounts = dict(line.split()[1:3] for line in Path("/proc/mounts").read_text().splitlines())
    for folder in tmp_path, memory_folder:
        kind = mounts[max(filter(folder.is_relative_to, mounts), key=len)]
        stored = SlotWriter(folder / "a.slot", KEEP_S).store(frame(1), 0)
        assert bool(stored.slot) == any(folder.iterdir()) == (kind == "tmpfs")
