import cv2
import numpy as np
import pytest

from signwire.hands.rendering import draw_hand
from signwire.packs.pictures.features import HOG_PX, contrast_channels, hog_features
from tests.standins.hands import still


def grey(letter):
    image = np.full((HOG_PX, HOG_PX, 3), 60, np.uint8)
    draw_hand(image, still(letter, 32, 40, palm=24))
    return cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)


@pytest.mark.parametrize("features", [contrast_channels, hog_features])
def test_dim_light_matters_less_than_a_finger(features):
    v, dim_v, w = (features(picture) for picture in (grey("v"), grey("v") // 2, grey("w")))
    assert np.linalg.norm(v - dim_v) < np.linalg.norm(v - w) / 2


@pytest.mark.parametrize("features", [contrast_channels, hog_features])
def test_blank_and_speckled_pictures_give_numbers(features):
    rng = np.random.default_rng(0)
    for share in [0, 1, *rng.random(100)]:
        speckled = (rng.random((HOG_PX, HOG_PX)) < share).astype(np.uint8) * 255
        assert np.isfinite(features(speckled)).all()


def test_a_gap_between_fingers_is_the_deepest_defect():
    together, apart = (hog_features(grey(letter))[-4] for letter in "bv")
    assert apart > 2 * together
