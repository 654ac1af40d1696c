import numpy as np
import pytest

from signwire.hands.geometry import palm_centre
from signwire.hands.rendering import draw_hand, handshape
from signwire.hands.rendering.relief import Capsule, Relief

PALM_PX = 40


def placed(name, x, y):
    return handshape(name).landmarks() * PALM_PX + (x, y, 0)


def drawn(*hands):
    image = np.zeros((160, 240, 3), np.uint8)
    for hand in hands:
        draw_hand(image, hand)
    return image


@pytest.mark.parametrize(
    "end", [(45, 30, 0), (40, 45, -30), (22, 21, 40), (20, 20, -40), (23, 24, -40)]
)
def test_a_capsule_is_the_nearest_of_the_balls_along_it(end):
    start, end = np.add((20, 20, 0), 0.3), np.add(end, 0.3)
    relief = Relief(0, 0, 64, 64)
    y, x = np.mgrid[:64, :64]
    nearest = np.full((64, 64), np.inf)
    for centre, radius in zip(np.linspace(start, end, 400), np.linspace(12, 7, 400), strict=True):
        room = radius**2 - (x - centre[0]) ** 2 - (y - centre[1]) ** 2
        nearest = np.minimum(nearest, np.where(room > 0, centre[2] - np.sqrt(abs(room)), np.inf))

    relief.add([Capsule(start, end, 12, 7)], fillet=0.01)

    assert (relief.covered() == np.isfinite(nearest)).all()
    assert relief.depth[relief.covered()] == pytest.approx(nearest[relief.covered()], abs=0.1)


def test_skin_covers_every_landmark_and_leaves_no_hole_in_the_palm():
    hand = placed("open_palm", 120, 80)
    image = drawn(hand)

    x, y = hand[:, :2].round().astype(int).T
    left, top = palm_centre(hand).astype(int) - (8, 0)

    assert image[y, x, 2].min() > 100
    assert image[top : top + 20, left : left + 16, 2].min() > 100
    assert not image[:, :60].any()


def test_the_outline_is_antialiased():
    red = drawn(placed("b", 120, 80))[..., 2]

    assert ((red > 0) & (red < 90)).sum() > 30


def test_two_hands_share_a_picture():
    first, second = placed("v", 60, 80), placed("l", 170, 80)

    assert np.array_equal(drawn(first, second), drawn(first) + drawn(second))


@pytest.mark.parametrize(("x", "y"), [(0, 80), (239, 80), (120, 0), (120, 159)])
def test_a_hand_is_cut_off_at_the_edge(x, y):
    assert drawn(placed("b", x, y))[y, x].all()


@pytest.mark.parametrize(
    "hand", [placed("b", 120, 400), placed("b", -900, 80), np.full((21, 3), 50.0)]
)
def test_a_hand_out_of_view_or_of_no_size_draws_nothing(hand):
    assert not drawn(hand).any()
