import numpy as np
import pytest

from signwire.hands.rendering import Timeline
from signwire_training.teaching.movement import moving_labels
from tests.standins.hands import held, moments, still, take_of


def sliding(shares):
    return [(n / 30, [still("b", 200 * share)]) for n, share in enumerate(shares)]


@pytest.mark.parametrize(
    ("timed", "moves"),
    [
        (moments(Timeline().spell("z").drop()), True),
        (sliding(np.linspace(-1, 2, 60).clip(0, 1)), True),
        (moments(Timeline().spell("d").drop()), False),
        (sliding(np.linspace(0, 4, 80).clip(0, 1)), False),
        (held(still("b"), still("b", 300)), False),
    ],
    ids=["a Z", "a swipe", "raised and dropped", "getting into place", "two hands, level"],
)
def test_a_sign_moves_only_if_the_movement_is_the_sign(timed, moves):
    assert bool(moving_labels([take_of("sign", timed)])) == moves
