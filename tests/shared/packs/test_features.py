import numpy as np

from signwire.packs.features import MIRROR, MOTION_MIRROR, TAPS, motion_features, shape_features
from signwire.packs.strip import PANEL_PX, STRIP_TIMES_S, draw_strips, reach
from tests.standins.hands import still

HAND = still("d")[:, :2]


def test_shape_is_free_of_place_and_size():
    assert np.allclose(shape_features(HAND), shape_features(HAND * 0.01 + 7), atol=1e-3)
    assert not np.allclose(shape_features(HAND), shape_features(still("x")[:, :2]), atol=0.1)


def test_the_mirror_vector_mirrors():
    assert np.allclose(shape_features(HAND) * MIRROR, shape_features(HAND * [-1, 1]))


def test_motion_is_in_palm_lengths():
    sliding = HAND + TAPS[:, None, None] * [5, 0]
    seen = np.ones(len(TAPS))
    motion = motion_features(sliding, seen)
    assert np.allclose(motion, motion_features(sliding * 3 + 50, seen), atol=1e-3)
    assert not np.allclose(motion, motion_features(HAND + 0 * sliding, seen), atol=0.1)


def test_the_motion_mirror_vector_mirrors():
    moving = HAND + np.random.default_rng(0).normal(0, 9, (len(TAPS), 21, 2))
    seen = np.ones(len(TAPS))
    mirrored = motion_features(moving * [-1, 1], seen)
    assert np.allclose(motion_features(moving, seen) * MOTION_MIRROR, mirrored)


def test_each_panel_shows_a_trail_that_brightens_toward_now():
    moving_right = (HAND + STRIP_TIMES_S[..., None, None] * [300, 0])[None]
    for panel in np.split(draw_strips(moving_right)[0, 2], 3, axis=1):
        brightness = panel.max(axis=0)
        assert len(brightness) == PANEL_PX
        assert (np.diff(brightness) > 0).all()
    assert reach(moving_right)[0] > 5
