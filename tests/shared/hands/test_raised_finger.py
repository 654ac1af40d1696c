import numpy as np
import pytest

from signwire.hands.geometry import INDEX_TIP, MIDDLE_TIP
from signwire.hands.middle_finger import RUDE, MiddleFingerDetector
from signwire.hands.raised_finger import suspect, with_middle_finger
from signwire.hands.rendering import draw_hand, handshape
from signwire.hands.rendering.footage import BACKGROUND
from signwire.hands.tracking.fast import FastTracker
from signwire.hands.tracking.loading import load_networks
from signwire_censor.stills import StillSearch
from tests.standins.gestures import rude

MISREAD_TWISTS = 255, 270, 285


@pytest.fixture(scope="module")
def detector():
    return MiddleFingerDetector()


@pytest.fixture(scope="module")
def networks(settings):
    return load_networks(settings)


def drawn(pose):
    image = np.full((480, 640, 3), BACKGROUND, np.uint8)
    landmarks = pose.landmarks() * 110
    draw_hand(image, landmarks - landmarks[9] + (320, 220, 0))
    return image


def followed(networks, image):
    tracker = FastTracker(*networks, max_hands=1)
    return [hand.landmarks for n in range(4) for hand in tracker.track(image, n / 10)]


@pytest.mark.parametrize("twist", MISREAD_TWISTS)
def test_a_misread_middle_finger_is_tracked_as_the_gesture(networks, detector, twist):
    image = drawn(rude(twist))
    assert detector(followed(networks, image)).min() >= RUDE
    assert StillSearch(*networks, detector).covering(image)


def test_letters_that_it_looks_at_are_left_as_they_were_read(networks, settings):
    unmended = load_networks(settings, mend=False)
    for letter in "adgilsxy":
        for twist in -30, 0, 30:
            image = drawn(handshape(letter).turned(twist, 0, 0))
            assert np.array_equal(followed(networks, image), followed(unmended, image))


def test_only_a_lone_index_or_a_fist_is_looked_at():
    looked_at = [x for x in "abdfgilsuvw" if suspect(handshape(x).landmarks()) is not None]
    assert "".join(looked_at) == "adgils"


def test_the_mended_hand_raises_its_middle_finger_where_the_index_was(detector):
    hand = handshape("l").landmarks()
    mended = with_middle_finger(hand, suspect(hand))
    assert np.array_equal(mended[MIDDLE_TIP], hand[INDEX_TIP])
    assert detector([mended])[0] >= RUDE > detector([hand])[0]
