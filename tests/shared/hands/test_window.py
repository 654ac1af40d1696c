import numpy as np

from signwire.hands.window import pack_points, pack_window, resample, unpack_window
from tests.standins.hands import still


def test_a_lost_moment_is_bridged_and_marked():
    hands = [still("a", x=0), None, still("a", x=20)]
    times, points = unpack_window(pack_window([0, 1, 2], list(map(pack_points, hands))))
    sampled, in_view = resample(times, points, np.array([-5, 0.5, 1, 2, 9]))
    assert np.allclose(sampled[:, 0, 0] - hands[0][0, 0], [0, 5, 10, 20, 20], atol=1e-3)
    assert in_view.tolist() == [1, 0.5, 0, 1, 1]
