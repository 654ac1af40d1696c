import tracemalloc
from contextlib import closing
from string import ascii_lowercase

import numpy as np
import pytest

from signwire.hands.geometry import palm_length
from signwire.hands.rendering import Footage, Timeline, handshape, spell
from signwire.hands.rendering.footage import BACKGROUND, INK
from signwire.hands.tracking import open_tracker

SMALL = (160, 120)
STILL_LETTERS = [letter for letter in ascii_lowercase if letter not in "jz"]


def skin(frame):
    return frame[..., 2] > frame[..., 0]


def distance(first, second):
    """The mean over the landmarks, in palms."""
    return np.linalg.norm((first - second)[:, :2], axis=1).mean() / palm_length(second)


@pytest.fixture
def tracker(settings):
    with closing(open_tracker(settings)) as opened:
        yield opened


def test_footage_knows_its_length_and_can_be_played_twice():
    footage = spell("hi", fps=10, size=SMALL)

    frames = np.array(list(footage))

    assert frames.shape == (len(footage), 120, 160, 3)
    assert np.array_equal(frames, list(footage))


def test_a_held_letter_is_drawn_once_and_cannot_be_drawn_over():
    *_, before, last = Footage(Timeline().show("a", 1), fps=10, size=SMALL)

    assert before is last
    assert not last.flags.writeable


def test_memory_does_not_grow_with_the_video():
    footage = spell("abcdefgh", fps=10, size=SMALL)
    tracemalloc.start()
    try:
        held = [tracemalloc.get_traced_memory()[0] for _ in footage]
    finally:
        tracemalloc.stop()

    assert max(held) < 10 * 160 * 120 * 3


def test_every_frame_says_that_it_is_rendered():
    for frame in spell("a", fps=4):
        assert (frame[:32, :160] == INK).all(axis=-1).any()
        assert (frame[0, 0] == BACKGROUND).all()


def test_the_left_hand_mirrors_the_right():
    timeline = Timeline().show("l")
    *_, right = Footage(timeline, fps=5, size=SMALL)
    *_, left = Footage(timeline, fps=5, size=SMALL, left_handed=True)

    assert (skin(left)[:, ::-1] != skin(right)).sum() < skin(right).sum() / 10
    assert (skin(left) != skin(right)).sum() > skin(right).sum() / 4


@pytest.mark.parametrize("size", [(640, 480), (480, 480), (360, 640)])
def test_every_sign_fits_the_picture_and_starts_below_it(size):
    for letter in ascii_lowercase:
        footage = Footage(Timeline().spell(letter * 2), size=size)
        times = np.arange(0.5, footage.timeline.seconds, 0.1)
        points = np.array([footage.landmarks(footage.timeline.at(t).pose) for t in times])

        assert ((points[..., :2] > 0) & (points[..., :2] < size)).all(), letter
        assert not skin(next(iter(footage))).any(), letter


@pytest.mark.parametrize("left_handed", [False, True])
def test_the_tracker_sees_each_handshape_as_that_one(tracker, left_handed):
    names = [*STILL_LETTERS, "open_palm", "thumb_down"]
    seen = []
    for name in names:
        footage = Footage(Timeline().show(name, 1), fps=2, left_handed=left_handed)
        *_, frame = footage
        tracker.reset()
        [hand] = [tracker.track(frame, time) for time in (0, 0.1)][-1]
        gaps = {n: distance(hand.landmarks, footage.landmarks(handshape(n))) for n in names}
        seen.append(min(gaps, key=gaps.get))

    assert seen == names


@pytest.mark.parametrize("letter", "jz")
def test_the_tracker_follows_a_stroke(tracker, letter):
    footage = Footage(Timeline().spell(letter), fps=15)
    gaps = []
    for index, frame in enumerate(footage):
        time = index / footage.fps
        hands = tracker.track(frame, time)
        if time >= 0.5:
            [hand] = hands
            gaps.append(distance(hand.landmarks, footage.landmarks(footage.timeline.at(time).pose)))

    assert np.mean(gaps) < 0.15
