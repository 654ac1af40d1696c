import os
import subprocess
import sys
from functools import cache

import numpy as np
import pytest

from benchmarks.tracker import (
    MAX_HANDS,
    OFFLINE,
    Run,
    can_go_offline,
    mean_palms_apart,
    run,
    run_peer,
    share_found,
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
tracker.close()
"""

run_peer_once = cache(run_peer)


@pytest.fixture
def offline_python(mediapipe_python):
    if not can_go_offline():
        pytest.skip("mediapipe reports to Google, and `unshare` cannot cut it off here")
    return mediapipe_python


def test_the_default_tracker_agrees_with_mediapipe(networks, data, offline_python, settings):
    tracker = FastTracker(*networks, MAX_HANDS)
    clips = [data / "dev/clips" / clip for clip in CLIPS]
    ours = sum((run(tracker, clip) for clip in clips), Run())
    peer = sum((run_peer_once(offline_python, clip, settings) for clip in clips), Run())
    assert share_found(ours, peer) >= 0.98
    assert mean_palms_apart(ours, peer) < 0.025

    pairs = [(a[0], b[0]) for a, b in zip(ours.frames, peer.frames, strict=True) if a and b]
    assert np.median([abs(a.right - b.right) for a, b in pairs]) < 0.05
    depths = np.array([(a.landmarks[:, 2], b.landmarks[:, 2]) for a, b in pairs])
    assert np.abs(depths[:, 0] - depths[:, 1]).mean() < 0.1 * np.abs(depths[:, 1]).mean()


def test_mediapipe_survives_odd_times_and_sizes(offline_python, settings):
    hand_networks(settings)
    counts = subprocess.check_output(
        [*OFFLINE, offline_python, "-c", AWKWARD_USE],
        env=os.environ | settings.variables(),
        text=True,
    )
    assert counts.split() == ["1"] * 6


def test_a_missing_mediapipe_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "mediapipe", None)
    with pytest.raises(SignwireError, match=r"pip install '\.\[mediapipe\]'"):
        open_tracker(Settings(tracker="mediapipe"))
