import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st
from msgspec.structs import replace

from signwire.hands.rendering import Timeline
from signwire.messages import Hand, Hands, Window, decode, encode
from signwire.packs.pack import load_pack
from signwire_classifier.service import build
from signwire_landmarks.stream import HandStream
from tests.standins.gestures import rude
from tests.standins.hands import moments, still


@pytest.fixture(scope="module")
def classifier(settings):
    return build(settings)


def messages(timed):
    stream = HandStream(load_pack("asl"))
    return [
        stream.hands({"session": "a", "stream": 0, "seq": seq, "time": time}, found)
        for seq, (time, found) in enumerate(timed)
    ]


def predict(classifier, hands):
    (prediction,) = classifier.handle(hands, 0)
    return prediction


def test_a_held_letter_is_named_with_every_probability(classifier, pack):
    prediction = predict(classifier, messages((n / 30, [still("w")]) for n in range(30))[-1])
    assert (prediction.label, list(prediction.probabilities)) == ("w", pack.labels)
    assert prediction.confidence > 0.8
    assert sum(prediction.probabilities.values()) == pytest.approx(1, abs=1e-3)


def test_no_hand_has_no_label(classifier):
    assert predict(classifier, messages([(0, [])])[0]).label is None


def test_any_replica_gives_the_same_answer_in_any_order(classifier, settings):
    stream, other = messages(moments(Timeline().spell("jz"))), build(settings)
    forward = [predict(classifier, hands) for hands in stream]
    assert forward == [predict(other, hands) for hands in reversed(stream)][::-1]
    assert {"j", "z"} <= {prediction.label for prediction in forward}


@pytest.fixture(scope="module")
def mixed():
    """Strokes, holds and gestures, by no hand, one or two, in one- and two-handed alphabets."""
    timeline = Timeline().spell("jaz").hold(rude(), 0.5).drop()
    alone = messages(moments(timeline))
    beside = messages(moments(timeline, beside=lambda _: still("s", x=-300, y=400)))
    rng = np.random.default_rng(0)
    frames = [*alone, *beside, *messages([(0, [])] * 9)]
    alphabets = [None, None, "asl", "isl", "asl-digits"]
    return [
        replace(frames[index], seq=seq, alphabet=alphabets[rng.integers(len(alphabets))])
        for seq, index in enumerate(rng.permutation(len(frames)).tolist())
    ]


@pytest.mark.parametrize("size", [2, 7, 32])
def test_an_answer_does_not_depend_on_its_batch(classifier, mixed, size):
    batches = [mixed[start : start + size] for start in range(0, len(mixed), size)]
    together = [each for batch in batches for each in classifier.handle_all(batch, 0)]
    assert together == [predict(classifier, hands) for hands in mixed]
    assert {"j", "a", "z", "rest", None} <= {prediction.label for prediction in together}


def test_a_malformed_hand_or_a_bad_alphabet_spoils_no_other(settings):
    classifier, good = build(settings), messages(moments(Timeline().spell("j")))[30]
    windows = [Window([0], np.full(42, value, "<f4").tobytes()) for value in (np.nan, np.inf, 1e9)]
    bad = [Hand(id=9, box=None, landmarks=None, window=window) for window in [*windows, None]]
    batch = [replace(good, alphabet="none"), replace(good, hands=[*bad, *good.hands]), good]
    assert list(classifier.handle_all(batch, 0)) == [predict(classifier, good)] * 2
    assert classifier.drops == {"bad alphabet": 1, "malformed": 3, "no window": 1}


def test_a_landmark_pack_is_served_without_opencv():
    program = (
        "import sys; from signwire.settings import Settings;"
        "from signwire_classifier.service import build;"
        "build(Settings()); sys.exit('cv2' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_either_hand_gives_the_same_probabilities(classifier):
    right, left = (
        [
            predict(classifier, hands)
            for hands in messages(moments(Timeline().spell("jg"), left_handed=side))
        ]
        for side in (False, True)
    )
    for one, other in zip(right, left, strict=True):
        assert one.probabilities == pytest.approx(other.probabilities, abs=0.02)


@examples(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.floats(-1e9, 1e9), st.floats(width=32)), min_size=1, max_size=6))
def test_any_window_gives_a_well_formed_prediction(classifier, rows):
    with np.errstate(all="ignore"):
        points = np.array([still("a", palm=1)[:, :2] * size for _, size in rows], "<f4")
    hand = Hand(
        id=0, box=None, landmarks=None, window=Window([t for t, _ in rows], points.tobytes())
    )
    hands = Hands(session="a", stream=0, seq=0, time=0, previous=None, hands=[hand])
    prediction = predict(classifier, hands)
    assert decode(encode(prediction)) == prediction


@pytest.mark.parametrize("twist", [0, 60, 180])
@pytest.mark.parametrize("thumb", "sl")
def test_a_raised_middle_finger_is_never_spelled(replay, twist, thumb):
    gesture = Timeline().hold(rude(twist, thumb=thumb), 1).drop()
    said = list(replay.messages(moments(gesture)))
    assert {m.text for m in said if m.topic in ("draft", "word")} <= {""}
    assert {m.probabilities["rest"] for m in said if m.topic == "prediction" and m.label} == {1.0}
