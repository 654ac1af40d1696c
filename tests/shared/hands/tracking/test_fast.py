from functools import cache
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from signwire.hands.geometry import INDEX_TIP, palm_centre
from signwire.hands.rendering import draw_hand, handshape
from signwire.hands.rendering.footage import BACKGROUND
from signwire.hands.tracking.fast import FastTracker

LEFT, MIDDLE, RIGHT = (170, 300, 80), (400, 300, 80), (630, 300, 80)


def posed(x, y, palm_px):
    return handshape("open_palm").landmarks() * palm_px + (x, y, 0)


def drawn(*hands):
    image = np.full((480, 800, 3), BACKGROUND, np.uint8)
    for landmarks in hands:
        draw_hand(image, landmarks)
    return image


@cache
def scene(*places):
    return drawn(*(posed(*place) for place in places))


def xs(hands):
    return [float(palm_centre(hand.landmarks)[0]) for hand in hands]


def near(*values):
    return pytest.approx(list(values), abs=20)


@pytest.fixture
def tracker(networks):
    return FastTracker(*networks, max_hands=2)


@pytest.mark.parametrize("fps", [10, 15, 30, 60])
def test_a_second_hand_in_view_for_a_tenth_of_a_second_is_found(tracker, fps):
    """The first hand's arm keeps moving, so the second has to wait for its search."""
    count = fps // 10
    for first in range(2, 3 + count):
        tracker.reset()
        for n in range(first + count):
            waving = 170 + 10 * (n % 4), 300, 80
            hands = tracker.track(scene(waving, RIGHT) if n >= first else scene(waving), n / fps)
        assert sorted(xs(hands)) == near(waving[0], 630)


@pytest.mark.parametrize("max_hands", [1, 2, 4])
def test_no_more_hands_are_followed_than_were_asked_for(networks, max_hands):
    tracker = FastTracker(*networks, max_hands)
    assert len(tracker.track(scene(LEFT, MIDDLE, RIGHT), 0)) == min(max_hands, 3)


@pytest.mark.parametrize("step_px", [60, 230])
def test_a_fast_hand_is_in_every_frame_once(tracker, step_px):
    for n, x in enumerate(range(170, 640, step_px)):
        assert xs(tracker.track(scene((x, 300, 80)), n / 30)) == near(x)


def test_a_small_movement_of_one_finger_shows_in_the_next_frame(tracker):
    for n in range(8):
        (before,) = tracker.track(scene(MIDDLE), n / 30)
    leaning = posed(*MIDDLE)
    leaning[6:9, 0] += 2, 4, 6
    (after,) = tracker.track(drawn(leaning), 8 / 30)
    assert (after.landmarks - before.landmarks)[INDEX_TIP, 0] == pytest.approx(6, abs=2.5)


def readings(networks, frames, **options):
    """The hand of each frame, and how many times the landmark network ran."""
    detect, read = networks
    counted = Mock(wraps=read)
    tracker = FastTracker(detect, counted, max_hands=1, **options)
    return [tracker.track(frame, n / 30)[0] for n, frame in enumerate(frames)], counted.call_count


def test_a_hand_that_only_slides_is_followed_with_few_readings(networks):
    noise = np.random.default_rng(0).integers(0, 8, (2, 480, 800, 3), np.uint8)
    frames = [np.roll(scene(MIDDLE), 2 * n, axis=1) + noise[n % 2] for n in range(30)]
    hands, count = readings(networks, frames)
    assert 9 <= count <= 13
    assert np.diff(xs(hands[2:])) == pytest.approx(2, abs=1.5)
    assert readings(networks, frames, eager=True)[1] == len(frames)


@pytest.mark.parametrize("light", [1, 0.25])
@pytest.mark.parametrize("letters", ["sa", "mn", "uv"])
def test_a_new_handshape_is_read_at_once_even_in_a_dim_room(networks, letters, light):
    shapes = (handshape(letter).landmarks() * 80 + (400, 300, 0) for letter in letters)
    first, second = (cv2.convertScaleAbs(drawn(shape), alpha=light) for shape in shapes)
    _, held = readings(networks, [first] * 9)
    _, changed = readings(networks, [first] * 8 + [second])
    assert held < 9
    assert changed > held


def test_a_doubtful_palm_gets_a_closer_look_only_if_it_has_moved(networks):
    detect, read = networks

    class Doubting:
        def sift(self, image, area):
            likely, _ = detect.sift(image, area)
            return (likely, []) if area.side < 560 else ([], likely)

    tracker = FastTracker(Doubting(), read, max_hands=2)
    still, arriving = (170, 300, 60), (630, 300, 60)
    assert tracker.track(scene(still), 0) == []
    assert xs(tracker.track(scene(still, arriving), 1)) == near(630)


def test_a_hand_that_leaves_is_let_go(tracker):
    assert tracker.track(scene(MIDDLE), 0)
    assert tracker.track(scene(), 0.03) == []


@pytest.mark.parametrize("time", [100, 0])
def test_searching_goes_on_when_time_stands_still_or_goes_back(tracker, time):
    for _ in range(2):
        tracker.track(scene(LEFT), 100)
    assert sorted(xs(tracker.track(scene(LEFT, RIGHT), time))) == near(170, 630)


def test_the_frame_may_change_size(tracker):
    tracker.track(scene(RIGHT), 0)
    assert xs(tracker.track(scene(RIGHT)[:, 400:], 0.03)) == near(230)


@pytest.mark.parametrize("shape", [(1, 1, 3), (2, 4000, 3), (2160, 3840, 3)])
def test_an_empty_picture_of_any_size_has_no_hands(tracker, shape):
    for n in range(3):
        assert tracker.track(np.full(shape, 100 * n, np.uint8), n / 10) == []
    assert tracker.find(np.zeros(shape, np.uint8)) == []


def test_a_mirror_swaps_right_for_left(tracker):
    (hand,), (mirrored,) = tracker.find(scene(MIDDLE)), tracker.find(cv2.flip(scene(MIDDLE), 1))
    assert abs(hand.right - mirrored.right) > 0.8


@pytest.mark.parametrize(("large", "small"), [(200, 600), (600, 200)])
def test_the_larger_hand_of_a_still_comes_first(tracker, large, small):
    assert xs(tracker.find(scene((small, 300, 75), (large, 300, 110)))) == near(large, small)


def test_a_hand_that_fills_a_still_is_found(tracker):
    points = posed(*MIDDLE).astype(int)
    (left, top, _), (right, bottom, _) = points.min(axis=0), points.max(axis=0)
    assert xs(tracker.find(scene(MIDDLE)[top:bottom, left:right])) == near(400 - left)
