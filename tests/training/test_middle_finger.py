import numpy as np
import pytest

from signwire.hands.middle_finger import RUDE, MiddleFingerDetector
from signwire.hands.rendering import handshape
from signwire.recordings import read_recording
from signwire_training.bank import STILL_LETTERS
from tests.standins.gestures import rude


@pytest.fixture(scope="module")
def detector():
    return MiddleFingerDetector()


def test_it_knows_the_gesture_at_any_angle_from_either_side_in_either_hand(detector):
    turns = [(twist, roll) for twist in (-40, 0, 40, 140, 180) for roll in range(0, 360, 30)]
    hands = np.array([rude(*turn, thumb).landmarks() for turn in turns for thumb in "sl"])
    assert detector(np.concatenate([hands, hands * [-1, 1, 1]])).min() >= RUDE
    assert detector([handshape(letter).landmarks() for letter in STILL_LETTERS]).max() < RUDE


def test_it_covers_most_real_gestures_and_hardly_any_other_pose(detector, data):
    def share(pattern, gesture):
        takes = [take for path in data.glob(pattern) for take in read_recording(path)]
        hands = [take.xyz[0, 0] for take in takes if (take.label == "middle_finger") == gesture]
        return np.mean(detector(hands) >= RUDE)

    assert share("dev/gestures/poses/cc9.npz", True) >= 42 / 47
    assert share("dev/*/poses/*.npz", False) < 0.003


def test_a_short_training_gives_a_detector_that_works(data, tmp_path):
    pytest.importorskip("torch")
    from signwire_training.middle_finger.__main__ import main

    main(
        [str(data / "train"), "-o", str(tmp_path / "a.onnx"), "--effort", "0.02"],
        standalone_mode=False,
    )
    gesture, letter = MiddleFingerDetector(tmp_path / "a.onnx")(
        [rude().landmarks(), handshape("b").landmarks()]
    )
    assert gesture > RUDE > letter
