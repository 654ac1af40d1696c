import subprocess
import sys

import numpy as np
import PIL.Image
import pytest

from signwire.messages import MAX_SIDE_PX
from tests.standins.footage import numbered, write_clip

# It reads in a process of its own, and prints the refusal and how many MB its peak grew by.
PROGRAM = """
import pathlib, sys
from signwire.errors import SignwireError
from signwire.video.pictures import read_picture
from signwire.video.reading import decode_video, open_video, read_video

def read_live(path):
    with open_video(path) as container:
        yield from decode_video(container, path.name, live=True)

def peak_mb():
    return int(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1000

before = peak_mb()
for path in map(pathlib.Path, sys.argv[1:]):
    for read in [read_picture] if path.stem == "picture" else [read_video, read_live]:
        try:
            print(len(list(read(path))), "frames")
        except SignwireError as error:
            print(error)
print(peak_mb() - before)
"""
SIDE_PX = MAX_SIDE_PX + 208
FRAME_MB = SIDE_PX**2 * 1.5 / 1e6


def quickly(stream):
    stream.codec_context.options = {"preset": "ultrafast"}


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_huge_frame_is_refused_without_room_being_made_for_it(tmp_path):
    small = write_clip(tmp_path / "small.h264", numbered(10)).read_bytes()
    huge = write_clip(tmp_path / "huge.h264", numbered(1, SIDE_PX, SIDE_PX), prepare=quickly)
    (tmp_path / "grows.h264").write_bytes(small + huge.read_bytes() + small)
    picture = PIL.Image.fromarray(np.zeros((SIDE_PX, SIDE_PX), np.uint8))
    picture.save(tmp_path / "picture.jpg")
    small = write_clip(tmp_path / "small.mjpeg", numbered(3), codec="mjpeg").read_bytes()
    (tmp_path / "grows.mjpeg").write_bytes(small + (tmp_path / "picture.jpg").read_bytes())

    names = ["huge.h264", "grows.h264", "grows.mjpeg", "picture.jpg"]
    output = subprocess.check_output([sys.executable, "-c", PROGRAM, *names], cwd=tmp_path)
    *refusals, grown_mb = output.decode().splitlines()
    assert [line.split()[1:4] for line in refusals] == [["is", "too", "large:"]] * 7
    assert int(grown_mb) < FRAME_MB / 2
