"""One rendered word, saved in each of the ways that people have video."""

from itertools import accumulate, cycle

import cv2
import numpy as np
import pytest

from signwire.hands.rendering import Footage, Timeline
from signwire_training.replay import spoken_text
from tests.standins.footage import write_clip

WORD, FILMED_FPS = "lab", 60


@pytest.fixture(scope="module")
def filmed():
    timeline = Timeline(letters_per_s=2.5).spell(WORD).drop(0.1)
    return list(Footage(timeline, FILMED_FPS, (320, 240)))


def sideways(turns):
    return {
        "change": lambda image: np.rot90(image, -turns).copy(),
        "prepare": lambda stream: stream.set_display_rotation(90 * turns),
    }


def iphone_hdr(stream):
    codec = stream.codec_context
    codec.pix_fmt = "yuv420p10le"
    codec.options = {"preset": "ultrafast", "x265-params": "log-level=none"}
    codec.colorspace, codec.color_primaries, codec.color_trc = 9, 9, 18  # BT.2020 and HLG.


FORMS = {
    "portrait.mov": sideways(1),
    "upside down.mp4": sideways(2),
    "mirrored.mp4": {"change": lambda image: cv2.flip(image, 1)},
    "variable rate.mp4": {"steps": (1, 5, 2, 8, 3)},
    "10 fps.mp4": {"steps": (6,)},
    "60 fps.mp4": {"steps": (1,)},
    "10-bit HEVC.mov": {"codec": "libx265", "prepare": iphone_hdr},
    "no duration.webm": {"codec": "libvpx", "live": "1"},
    "odd size.avi": {"change": lambda image: image[:237, :319].copy(), "codec": "mpeg4"},
    "animated.gif": {"codec": "gif"},
    "Zoë's clip n° 1.mp4": {},
}


@pytest.mark.parametrize("name", FORMS)
def test_the_same_word_is_read(replay, filmed, tmp_path, name):
    how = dict(FORMS[name])
    change, steps = how.pop("change", np.asarray), cycle(how.pop("steps", (4,)))
    numbers = [n for n in accumulate(next(steps) for _ in filmed) if n < len(filmed)]
    images, times = [change(filmed[n]) for n in numbers], [n / FILMED_FPS for n in numbers]
    path = write_clip(tmp_path / name, images, times=times, **how)
    assert spoken_text(replay.words(replay.video(path))) == WORD
