from itertools import groupby
from string import ascii_lowercase

import numpy as np
import pytest

from signwire.hands.geometry import INDEX_TIP, LITTLE_TIP, THUMB_TIP, bones
from signwire.hands.rendering import Timeline, handshape


def moments(timeline, start=0.0, rate=100):
    return [timeline.at(time) for time in np.arange(start, timeline.seconds, 1 / rate)]


def landmarks(timeline, start=0.0, rate=100):
    return np.array([m.pose.landmarks() for m in moments(timeline, start, rate) if m.pose])


def stroke(letter):
    """The landmarks from when the hand has risen."""
    points = landmarks(Timeline().spell(letter))
    return points[np.flatnonzero(np.diff(points[:, 0, 1]) >= 0)[0] :]


@pytest.mark.parametrize("pace", [0.5, 1.5, 5])
def test_letters_follow_at_the_pace_asked_for(pace):
    extra_s = Timeline(pace).spell("black").seconds - Timeline(pace).spell("b").seconds

    assert extra_s == pytest.approx(4 / pace)


def test_bones_keep_their_lengths_and_no_landmark_jumps():
    points = landmarks(Timeline().spell(ascii_lowercase + "zjj").show("thumb_down").drop())

    assert np.ptp(np.linalg.norm(bones(points), axis=-1), axis=0).max() < 1e-9
    assert np.linalg.norm(np.diff(points, axis=0), axis=-1).max() < 0.2


def test_a_doubled_letter_slides_half_a_palm_sideways():
    slide = landmarks(Timeline().spell("ll"))[-1] - handshape("l").landmarks()

    assert slide == pytest.approx(np.tile([-0.5, 0, 0], (21, 1)))


def test_a_long_run_of_one_letter_slides_each_time_and_stays_in_view():
    ends = [landmarks(Timeline().spell("a" * count), rate=10)[-1, 0, 0] for count in range(1, 7)]

    assert np.abs(np.diff(ends)) == pytest.approx([0.5] * 5)
    assert np.ptp(ends) == pytest.approx(0.5)


def test_j_is_an_i_whose_little_finger_goes_down_across_and_up():
    points = stroke("j")
    x, y = points[:, LITTLE_TIP, :2].T
    width = np.abs(points[:, 5, 0] - points[:, 17, 0])

    assert bones(points[0]) == pytest.approx(bones(handshape("i").landmarks()))
    assert y.max() - y[0] > 0.7
    assert y.max() - y[-1] > 0.3
    assert x[-1] - x[0] > 0.7
    assert width.min() < width[0] / 4  # The palm twists through edge-on.


def test_z_is_three_lines_of_the_index_as_the_signer_sees_them():
    steps = np.diff(stroke("z")[:, INDEX_TIP, :2], axis=0)
    steps = steps[np.abs(steps[:, 0]) > 1e-6]

    lines = [np.sum(list(line), axis=0) for _, line in groupby(steps, lambda step: step[0] > 0)]

    assert np.round(lines).tolist() == [[-1, 0], [1, 1], [-1, 0]]


def test_gestures_and_poses_of_ones_own_join_the_letters():
    own = handshape("b").moved(1, 0)
    timeline = Timeline().spell("hi").show("open_palm").show("thumb_down", 2).hold(own, 1, "OWN")

    captions = [caption for caption, _ in groupby(m.caption for m in moments(timeline))]
    thumb_down = timeline.at(timeline.seconds - 3).pose.landmarks()

    assert captions == ["H", "I", "OPEN PALM", "THUMB DOWN", "OWN"]
    assert thumb_down[:, 1].argmax() == THUMB_TIP
    assert timeline.at(timeline.seconds - 0.5).pose is own
