"""The built-in packs other than `asl`: as spelled by the rendered hand, and on real strangers."""

import numpy as np
import pytest
from msgspec.structs import replace

from signwire.hands.rendering import Timeline
from signwire.recordings import read_recording
from signwire_training.evaluation.figures import figures
from signwire_training.evaluation.trials import run_trials
from signwire_training.replay import Replay, spoken_text
from tests.standins.hands import moments


@pytest.fixture
def reading(settings):
    return lambda alphabet: Replay(replace(settings, alphabet=alphabet))


@pytest.mark.parametrize(
    ("alphabet", "handshapes", "number"),
    [
        ("asl-digits", "do", "10"),
        ("asl-digits", "vvw", "226"),
        ("asl-digits", "fooo", "9000"),
        ("isl-digits", "do", "10"),
        ("isl-digits", "wiiv", "3662"),
    ],
)
def test_digits_run_together_into_one_number(reading, alphabet, handshapes, number):
    words = reading(alphabet).words(moments(Timeline().spell(handshapes).drop()))
    assert [(word.text, word.unsure) for word in words] == [(number, False)]


def test_a_stranger_s_two_hands_spell_one_word(reading, data):
    """The letters are real stills, and the moves between them are made up."""
    takes = read_recording(data / "dev/isl/poses/dewansh.npz")
    poses = [
        next(t.xyz[0] for t in takes if t.label == x and np.isfinite(t.xyz).all()) for x in "bats"
    ]
    keys = np.repeat(poses, 2, axis=0)
    places = np.interp(np.arange(115), np.cumsum([0, *[20, 12] * 3, 20]), np.arange(8))
    frames = [keys[int(p)] + p % 1 * (keys[int(p) + 1] - keys[int(p)]) for p in places]
    timed = [(index / 30, list(hands)) for index, hands in enumerate(frames)]
    assert spoken_text(reading("isl").words(timed)) == "bats"


@pytest.mark.parametrize(
    ("alphabet", "folder", "floor"),
    [
        ("asl-digits", "asl/poses/ankara_digits.npz", 0.98),
        ("isl-digits", "isl/poses", 0.97),
        ("isl", "isl/poses", 0.75),
    ],
)
def test_strangers_stills_are_read(reading, data, alphabet, folder, floor):
    trials = list(run_trials(reading(alphabet), [data / "dev" / folder]))
    assert figures(trials, "source")[-1].value >= floor
