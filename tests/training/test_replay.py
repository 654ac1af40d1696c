"""The shipped pack, the classifier and the assembler together, on the rendered hand's landmarks."""

import numpy as np
import pytest

from signwire.hands.rendering import Timeline, handshape
from signwire_training.replay import spoken_text
from tests.standins.hands import moments, still


@pytest.fixture
def read(replay):
    return lambda *given, **named: spoken_text(replay.words(moments(*given, **named)))


@pytest.mark.parametrize("speed", [0.25, 1, 3.3])
def test_every_letter_is_read_at_any_pace(read, speed):
    for word in ["quick", "brown", "fox", "jumps", "lazy", "vet", "dough"]:
        assert read(Timeline().spell(word), speed=speed) == word


@pytest.mark.parametrize("left_handed", [False, True])
@pytest.mark.parametrize("fps", [10, 30, 60])
@pytest.mark.parametrize("speed", [0.5, 1, 2])
@pytest.mark.parametrize("letter", "jzid")
def test_strokes_and_their_look_alikes_are_told_apart(read, letter, speed, fps, left_handed):
    timeline = Timeline().show(letter, 0.8) if letter in "id" else Timeline(1).spell(letter)
    assert read(timeline.drop(), fps, speed, left_handed=left_handed) == letter


def test_a_slide_doubles_a_letter(replay):
    assert [word.spelled for word in replay.words(moments(Timeline().spell("anna")))] == ["anna"]


def test_a_thumb_down_deletes_and_a_palm_ends_the_word(read):
    timeline = Timeline().spell("cay").show("thumb_down", 0.6).spell("t").show("open_palm", 0.8)
    assert read(timeline.spell("dog")) == "cat dog"


def test_a_hand_that_rests_as_a_letter_neither_blocks_words_nor_becomes_one(read):
    timeline = Timeline().spell("cat").drop().spell("dog").drop()
    assert read(timeline, beside=lambda _: still("s", x=-300, y=400)) == "cat dog"


def test_a_hand_that_rises_in_mid_word_does_not_take_it_over(read):
    def intruder(time):
        return still("y", x=-300, y=50) if 1.8 < time < 2.8 else None

    assert read(Timeline().spell("window").drop(), beside=intruder) == "window"


def test_a_waving_hand_spells_nothing(replay):
    times = np.arange(0, 4, 1 / 30)
    waving = [(t, [still("open_palm", x=120 * np.sin(9 * t), y=40 * np.cos(5 * t))]) for t in times]
    assert spoken_text(replay.words(waving)) == ""


def test_a_hand_that_is_put_down_as_a_fist_adds_no_letter(read):
    timeline = Timeline().spell("cat").hold(handshape("s").moved(0, 1.4), 3).spell("dog")
    assert read(timeline) == "cat dog"


def test_a_fidgeting_lower_hand_swallows_no_word(read):
    def fidget(time):
        return still("saes"[min(3, int(time))], x=-300, y=450)

    assert read(Timeline().drop(3).spell("hi").drop().spell("i").drop(), beside=fidget) == "hi i"


def test_the_hands_may_take_turns(read):
    left = list(moments(Timeline().hold(handshape("s"), 3.5).spell("dog"), left_handed=True))

    def beside(time):
        return next(iter(left[min(round(time * 30), len(left) - 1)][1]), None)

    assert read(Timeline().spell("cat").drop(4), beside=beside) == "cat dog"
