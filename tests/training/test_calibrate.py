import numpy as np
import pytest

from signwire.downloads import hand_networks
from signwire.hands.tracking.int8 import ranges_path
from signwire.hands.tracking.networks import HAND_SIZE_PX
from signwire_training.calibrate import measure_ranges


def test_dim_pictures_give_ranges_of_the_shipped_form_that_still_reach_white(settings):
    network = hand_networks(settings).landmarks
    crops = np.random.default_rng(0).integers(0, 100, (3, HAND_SIZE_PX, HAND_SIZE_PX, 3), np.uint8)
    measured = measure_ranges(network, crops)
    with np.load(ranges_path(network)) as shipped:
        assert {k: v.shape for k, v in measured.items()} == {k: v.shape for k, v in shipped.items()}
    assert all(((low <= 0) & (high > 0)).all() for low, high in measured.values())
    assert next(iter(measured.values())).ravel() == pytest.approx([0, 1])
