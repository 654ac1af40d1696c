import numpy as np

from signwire.hands.window import WINDOW_S, unpack_window
from signwire_landmarks.following import Follower
from tests.standins.hands import still

LEFT, RIGHT = still("a", x=100), still("b", x=500)


def places(hands):
    return {hand.id: hand.box and hand.box[0] > 300 for hand in hands}


def test_hands_are_followed_by_position_not_by_order():
    follower = Follower()
    first = places(follower.follow(0, [LEFT, RIGHT]))
    assert places(follower.follow(0.03, [RIGHT, LEFT])) == first == {0: False, 1: True}


def test_a_far_hand_does_not_inherit_a_lost_hand_s_id():
    follower = Follower()
    follower.follow(0, [LEFT])
    assert places(follower.follow(0.03, [RIGHT])) == {0: None, 1: True}


def test_an_id_survives_a_brief_loss_but_not_a_long_one():
    follower = Follower()
    follower.follow(0, [LEFT])
    follower.follow(0.2, [])
    assert places(follower.follow(0.3, [LEFT])) == {0: False}
    assert places(follower.follow(2, [LEFT])) == {1: False}


def test_the_window_spans_the_same_time_at_any_rate():
    for fps in (10, 60):
        follower = Follower()
        for time in np.arange(0, 2 * WINDOW_S, 1 / fps):
            (hand,) = follower.follow(float(time), [LEFT])
        times, _ = unpack_window(hand.window)
        assert WINDOW_S <= np.ptp(times) + 1e-9 <= WINDOW_S + 1.01 / fps
