import itertools

import numpy as np
import pytest

from signwire.hands.geometry import palm_length
from signwire_training.bank import POINT, SHAPES
from signwire_training.examples import PHASES, phase_examples, stroke_examples
from signwire_training.joints import FINGERS, to_points, to_poses
from signwire_training.signer import Signer
from tests.standins.hands import still

DRAWN_AS = {"palm": "open_palm", "rest": "open_palm", POINT: "d"}


def signer(letters_per_s, seed=0):
    repertoire = {x: to_poses(still(DRAWN_AS.get(x, x))[None]) for x in [*SHAPES, POINT]}
    rng = np.random.default_rng(seed)
    return Signer(repertoire, {"j": [], "z": []}, rng, letters_per_s), rng


@pytest.mark.parametrize("letter", "abcgpr")
def test_joint_angles_lose_nothing_but_place_and_size(letter):
    points = still(letter, x=9)[None]
    again = to_points(to_poses(points))
    scale = palm_length(points) / palm_length(again)
    assert np.allclose(again * scale, points - points[:, :1], atol=0.1)


def test_half_way_from_open_to_closed_a_finger_points_forward():
    opened, closed = to_poses(np.array([still("b"), still("a")]))
    tip, knuckle = to_points(((opened + closed) / 2)[None])[0, [FINGERS[1, 2], 9]]
    assert tip[2] < knuckle[2] - 0.5


@pytest.mark.parametrize("letters_per_s", [0.6, 2, 5])
def test_a_performance_is_labelled_in_order(letters_per_s):
    someone, rng = signer(letters_per_s)
    made = someone.spell("hello").film(rng, 60)
    labels = [x for x, _ in itertools.groupby(made.labels) if x not in ("between", "rest")]
    assert labels == ["h", "e", "l", "repeat", "l", "o"]
    assert {PHASES[phase] for phase in phase_examples(made, rng)[2]} >= {"held", "between"}


def test_only_a_drawn_stroke_is_a_positive_example():
    someone, rng = signer(1)

    def targets(perform):
        return {int(t) for _ in range(8) for t in stroke_examples(perform().film(rng), rng)[1]}

    assert targets(lambda: someone.spell("az")) == {1, 2}
    assert targets(someone.doodle) == {2}
