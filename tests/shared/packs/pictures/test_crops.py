import cv2
import numpy as np
import pytest

from signwire.hands.rendering import draw_hand
from signwire.packs.pictures.crops import CROP_PX, hand_crop, whole_crop
from tests.standins.hands import still


def shown(*hands, wall=0, size=(480, 640)):
    image = np.full((*size, 3), wall, np.uint8)
    for hand in hands:
        draw_hand(image, hand)
    return image


def overlap(one, other):
    return (one & other).sum() / (one | other).sum()


def test_a_crop_is_the_same_wherever_the_hand_is_and_however_near():
    near, far = still("l", 400, 260, palm=120), still("l", 120, 150, palm=50)
    one, other = (hand_crop(shown(hand), [hand]) for hand in (near, far))
    assert (one.shape, one.dtype) == ((CROP_PX, CROP_PX), np.uint8)
    assert overlap(one > 40, other > 40) > 0.9


def test_two_hands_share_one_crop():
    hands = [still("b", 200, 240, palm=60), still("b", 420, 240, palm=60)]
    row = hand_crop(shown(*hands), hands)[CROP_PX // 2] > 40
    assert np.count_nonzero(np.diff(row)) == 4


def test_a_finger_at_the_edge_does_not_grow():
    hand = still("d", 320, 240)
    hand[:, 1] -= hand[:, 1].min()
    assert not hand_crop(shown(hand), [hand])[:15].any()


@pytest.mark.parametrize(
    "hand", [still("a", -900, 50), still("a", 5000, 5000), still("a", palm=1e6), np.ones((21, 3))]
)
def test_wild_landmarks_still_give_a_crop(hand):
    assert hand_crop(shown(wall=90), [hand]).tolist() == [[90] * CROP_PX] * CROP_PX


@pytest.mark.parametrize("wall", [0, 255])
@pytest.mark.parametrize("letter", "abvy")
def test_a_hand_on_a_plain_wall_is_framed_without_landmarks(letter, wall):
    hand = still(letter, 250, 250, palm=100)
    image = shown(hand, wall=wall)
    outlined, tracked = (
        abs(crop.astype(int) - wall) > 40 for crop in (whole_crop(image), hand_crop(image, [hand]))
    )
    assert overlap(outlined, tracked) > 0.7


def test_a_cluttered_picture_is_kept_whole():
    grey = np.random.default_rng(0).integers(0, 256, (28, 28), np.uint8)
    assert np.array_equal(whole_crop(cv2.merge([grey] * 3)), cv2.resize(grey, (CROP_PX, CROP_PX)))


@pytest.mark.parametrize("size", [(1, 1), (1, 900), (900, 2), (28, 28)])
def test_any_shape_of_picture_gives_a_crop(size):
    assert whole_crop(shown(wall=200, size=size)).tolist() == [[200] * CROP_PX] * CROP_PX
