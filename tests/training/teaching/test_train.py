import importlib.util
import sys

import numpy as np
import pytest

from signwire.errors import SignwireError
from signwire.hands.rendering import Timeline
from signwire.messages import Draft
from signwire_training.replay import spoken_text
from tests.standins.hands import held, moments, still, take_of


def horns():
    """A handshape that is no letter: L with the little finger of I."""
    hand = still("l")
    hand[18:] = still("i")[18:] - still("i")[17] + hand[17]
    return hand


def waving(seconds, reach=70, lead_s=0.5):
    for index in range(round((seconds + 2 * lead_s) * 30)):
        share = np.clip((index / 30 - lead_s) / seconds, 0, 1)
        yield index / 30, [still("open_palm", 300 + reach * np.sin(5 * np.pi * share), 200)]


def sign(label, *shapes):
    return take_of(label, held(*(still(name, 110 * n) for n, name in enumerate(shapes))))


def heard(replay, timed):
    return spoken_text(replay.words(timed))


def spelled(word):
    return moments(Timeline().spell(word).drop())


@pytest.fixture(scope="module")
def extended(teach):
    takes = [take_of("Love_You", held(horns())), *(take_of("hi", waving(s)) for s in (1.4, 1.7))]
    return teach(takes, base="asl")[0]


@pytest.mark.parametrize("optimizer", ["adam", "sgd"])
def test_a_new_alphabet_is_spelled_as_taught_with_no_english(teach, optimizer):
    replay, _ = teach([sign("Ж", "w"), sign("ñ", "l"), sign("q", "a")], optimizer=optimizer)
    assert heard(replay, spelled("wlla")) == "жññq"
    assert heard(replay, held(still("c"))) == ""
    assert {"card.md", "curves.png", "confusion.png"} < {
        p.name for p in replay.pack.folder.iterdir()
    }


def test_one_misread_letter_is_mended_and_the_rest_are_kept(teach, replay):
    assert heard(replay, held(horns())) != "m"
    adapted, _ = teach([take_of("m", held(horns()))], base="asl")
    assert heard(adapted, held(horns() * [-0.7, 0.7, 0.7])) == "m"
    for word in ("jumping", "wizard", "blocks"):
        assert heard(adapted, spelled(word)) == word


def test_teaching_one_letter_warns_of_the_one_that_it_looked_like(teach):
    assert "Record v too" in teach([sign("k", "v")], base="asl")[1]


def test_a_still_sign_for_a_word_comes_out_as_that_word(extended):
    messages = list(extended.messages(held(horns(), seconds=2)))
    assert next(m.text for m in messages if isinstance(m, Draft)) == "love you"
    assert heard(extended, held(horns(), seconds=2)) == "love you"


@pytest.mark.parametrize(("seconds", "reach"), [(1.0, 70), (2.4, 90)])
def test_a_moving_sign_comes_out_once_at_any_pace(extended, seconds, reach):
    assert heard(extended, waving(seconds, reach)) == "hi"


def test_added_signs_leave_spelling_and_the_palm_alone(extended):
    line = Timeline().spell("jazz").show("open_palm", 1).spell("bell").drop()
    assert heard(extended, moments(line)) == "jazz bell"


def test_an_adapted_pack_adapts_again_and_keeps_what_it_was_taught(teach, extended):
    again, _ = teach([sign("m", "m")], base=str(extended.pack.folder))
    assert (heard(again, waving(1.5)), heard(again, held(horns()))) == ("hi", "love you")


def test_a_pack_may_have_only_moving_signs(teach):
    strokes = [take_of(word, spelled(letter)) for word, letter in (("juice", "j"), ("zip", "z"))]
    replay, _ = teach(strokes)
    assert [heard(replay, spelled(letter)) for letter in "jz"] == ["juice", "zip"]


def test_a_control_gives_way_to_a_sign_that_looks_like_it(teach):
    replay, said = teach([sign("5", "open_palm")], base="asl")
    assert "palm is off, because 5" in said
    assert (heard(replay, held(still("open_palm"))), "palm" in replay.pack.labels) == ("5", False)


def test_two_hands_that_touch_are_learned_and_read_as_one(teach):
    replay, _ = teach([sign("x", "l", "w"), sign("y", "l", "a"), sign("z", "l")])
    assert replay.pack.manifest.hands == 2
    for shapes, label in (("lw", "x"), ("la", "y"), ("l", "z")):
        hands = [still(name, 110 * n) * [-1, 1, 1] for n, name in enumerate(shapes)]
        assert heard(replay, held(*hands[::-1])) == label


def test_teaching_by_landmarks_needs_no_torch(teach, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert importlib.util.find_spec("torch") is None
    assert teach([sign("a", "a"), sign("b", "b")])[0].pack.letters == ["a", "b"]
    with pytest.raises(SignwireError, match=r"pip install 'signwire\[train\]'"):
        teach([sign("a", "a"), sign("b", "b")], model="cnn")


@pytest.mark.parametrize(
    ("takes", "options", "cause"),
    [
        ([sign("a", "a")], {}, "at least two signs"),
        ([sign("a", "a"), sign("b")], {}, "class b is empty"),
        ([sign("a", "a"), sign("between", "b")], {}, "Signwire's own"),
        ([sign("2", "v")], {"base": "asl"}, "2 has the handshape of v"),
        ([sign("a", "a"), sign("5", "open_palm"), sign("palm", "open_palm")], {}, "5 looks like"),
        ([sign("hi", "l")], {"base": "asl", "moving": ["hi"]}, "no take of it shows a movement"),
        ([sign("a", "a")], {"size": 50}, "--model cnn"),
        ([sign("a", "a")], {"model": "cnn", "size": 27}, "from 28 to 128"),
        ([sign("a", "a")], {"model": "cnn", "base": "asl"}, "only with --model mlp"),
    ],
)
def test_what_cannot_be_taught_is_refused_with_its_cause(teach, takes, options, cause):
    with pytest.raises(SignwireError, match=cause):
        teach(takes, **options)
