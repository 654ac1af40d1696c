import numpy as np
import pytest

from signwire.hands.rendering import draw_hand, handshape
from signwire_training.middle_finger.retouching import INDEX, MIDDLE, Photo, cut_down, graft


def photo(letter):
    image = np.zeros((240, 240, 3), np.uint8)
    landmarks = handshape(letter).landmarks() * 60 + (120, 150, 0)
    draw_hand(image, landmarks)
    return Photo(image, landmarks[:, :2])


def is_skin(image, point):
    return image[round(point[1]), round(point[0]), 2] > 80


@pytest.mark.parametrize(("kept", "gone"), [(INDEX, MIDDLE), (MIDDLE, INDEX)])
def test_a_v_is_cut_down_to_the_chosen_finger(kept, gone):
    v = photo("v")
    image, tip = cut_down(v, kept, np.random.default_rng(0))
    assert is_skin(image, tip)
    assert is_skin(v.image, v.finger(gone)[3])
    assert not is_skin(image, v.finger(gone)[3])


def test_a_fist_is_given_a_finger():
    fist = photo("s")
    image, tip = graft(fist, photo("l"), MIDDLE, np.random.default_rng(0))
    assert is_skin(image, tip)
    assert not is_skin(fist.image, tip)
