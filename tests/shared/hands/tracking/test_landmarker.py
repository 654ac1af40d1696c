import os
import subprocess
import sys

import numpy as np
import pytest

from benchmarks.tracker import (
    MAX_HANDS,
    OFFLINE,
    can_go_offline,
    mean_palms_apart,
    open_peer,
    share_found,
    track,
)
from signwire.downloads import hand_networks
from signwire.errors import SignwireError
from signwire.hands.tracking import open_tracker
from signwire.hands.tracking.fast import FastTracker
from signwire.settings import Settings

# Fluent spelling, a stroke, and an over-exposed room at 15 frames a second.
CLIPS = "minh_words/punctuate.mp4", "easi_letters/z.mp4", "arun_words/her.mp4"
AWKWARD_USE = """
import numpy as np
from signwire.hands.rendering import draw_hand, handshape
from signwire.hands.tracking import open_tracker
from signwire.settings import Settings

image = np.full((480, 640, 3), 80, np.uint8)
draw_hand(image, handshape("open_palm").landmarks() * 100 + (400, 300, 0))
tracker = open_tracker(Settings.load({"tracker": "mediapipe"}))
for frame, time in (image, 5), (image, 5), (image, 1), (image[:, 200:], 2):
    print(len(tracker.track(frame, time)))
tracker.reset()
print(len(tracker.track(image, 0)), len(tracker.find(image)))
print(tracker.find(image)[0].right - open_tracker(Settings.load()).find(image)[0].right)
tracker.close()
"""


@pytest.fixture(scope="module")
def offline_python(mediapipe_python):
    if not can_go_offline():
        pytest.skip("mediapipe reports to Google, and `unshare` cannot cut it off here")
    return mediapipe_python


@pytest.fixture(scope="module")
def peers_hands(data, offline_python, settings):
    with open_peer(offline_python, settings) as peer:
        clips = (peer(data / "dev/clips" / clip, paced=False) for clip in CLIPS)
        return [hands for clip in clips for hands in clip.hands]


def test_the_default_tracker_agrees_with_mediapipe(networks, data, peers_hands):
    tracker = FastTracker(*networks, MAX_HANDS)
    ours = [hands for clip in CLIPS for hands in track(tracker, data / "dev/clips" / clip).hands]
    assert share_found(ours, peers_hands) >= 0.98
    assert mean_palms_apart(ours, peers_hands) < 0.025

    pairs = zip(ours, peers_hands, strict=True)
    depths = np.array([(a[0][:, 2], b[0][:, 2]) for a, b in pairs if a and b])
    assert np.abs(depths[:, 0] - depths[:, 1]).mean() < 0.1 * np.abs(depths[:, 1]).mean()


def test_mediapipe_survives_odd_times_and_sizes_and_agrees_on_handedness(offline_python, settings):
    hand_networks(settings)
    counts = subprocess.check_output(
        [*OFFLINE, offline_python, "-c", AWKWARD_USE],
        env=os.environ | settings.variables(),
        text=True,
    )
    *found, right_gap = counts.split()
    assert found == ["1"] * 6
    assert abs(float(right_gap)) < 0.05


def test_a_missing_mediapipe_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "mediapipe", None)
    with pytest.raises(SignwireError, match=r"pip install '\.\[mediapipe\]'"):
        open_tracker(Settings(tracker="mediapipe"))
