"""What tells each hard letter from its neighbours, checked on the committed poses."""

import numpy as np
import pytest

from signwire.hands.geometry import INDEX_TIP, THUMB_TIP
from signwire.hands.rendering import handshape
from signwire.hands.rendering.skeleton import articulate

FINGER_JOINTS = [6, 10, 14, 18]
FINGER_ENDS = [7, 11, 15, 19]
FINGERTIPS = [8, 12, 16, 20]
MIDDLE_TIP = 12


def facing(letter):
    """x, y and z with the palm to the camera and the thumb on the right."""
    return articulate(handshape(letter).joints).T


@pytest.mark.parametrize(("letter", "fingers"), [("a", 0), ("t", 1), ("n", 2), ("m", 3)])
def test_the_thumb_comes_out_after_the_right_number_of_fingers(letter, fingers):
    x, _, _ = facing(letter)

    assert (x[FINGER_JOINTS] > x[THUMB_TIP]).sum() == fingers


@pytest.mark.parametrize(("letter", "fingers"), [("t", 1), ("n", 2), ("m", 3)])
def test_those_fingers_lie_over_the_thumb(letter, fingers):
    _, _, z = facing(letter)

    assert z[FINGER_ENDS[:fingers]].max() < z[THUMB_TIP - 1] - 0.1


def test_the_thumb_of_s_is_in_front_of_the_fist():
    x, _, z = facing("s")

    assert z[THUMB_TIP] < z[5:].min()
    assert x[THUMB_TIP] < x[FINGER_JOINTS[0]]


def test_the_fingertips_of_e_are_above_the_thumb():
    _, y, _ = facing("e")

    assert y[FINGERTIPS].max() < y[THUMB_TIP]


def test_the_index_of_r_crosses_in_front_of_the_middle_finger():
    x, _, z = facing("r")

    assert x[INDEX_TIP] < x[MIDDLE_TIP] - 0.1
    assert z[FINGER_JOINTS[0]] < z[FINGER_JOINTS[1]] - 0.1


@pytest.mark.parametrize(("letter", "tip"), [("d", MIDDLE_TIP), ("f", INDEX_TIP), ("o", INDEX_TIP)])
def test_the_thumb_closes_the_ring(letter, tip):
    points = facing(letter).T

    assert np.linalg.norm(points[THUMB_TIP] - points[tip]) < 0.2
