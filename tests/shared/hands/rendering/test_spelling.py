from itertools import groupby

import pytest

from signwire.errors import SignwireError
from signwire.hands.rendering import spell, words_of
from signwire.hands.rendering.spelling import MAX_CHARACTERS


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I LOVE ML", ["i", "love", "ml"]),
        ("  two\t\nlines ", ["two", "lines"]),
        ("Siobhán, Zoe\N{COMBINING DIAERESIS}!", ["siobhan", "zoe"]),
        ("Straße Łódź Ærø", ["strasse", "lodz", "aero"]),
        ("don't re-do it\N{ACUTE ACCENT}s - ok?", ["dont", "redo", "its", "ok"]),
        ("and/or\N{EM DASH}not", ["and", "or", "not"]),
    ],
)
def test_text_is_folded_to_plain_words(text, words):
    assert words_of(text) == words


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "nothing to spell"),
        (" ?! ", "nothing to spell"),
        ("route 66", "Cannot spell '6'"),
        ("да", "Cannot spell 'д'"),
        ("hi 👋", "Cannot spell '👋'"),
        ("a\x1b", r"Cannot spell '\\x1b'"),
        ("a" * (MAX_CHARACTERS + 1), f"the limit is {MAX_CHARACTERS}"),
    ],
    ids=["empty", "punctuation", "digit", "cyrillic", "emoji", "control", "long"],
)
def test_text_that_cannot_be_spelled_is_refused_at_once(text, complaint):
    with pytest.raises(SignwireError, match=complaint):
        spell(text)


@pytest.mark.parametrize(
    "options",
    [
        {"fps": 0},
        {"fps": float("nan")},
        {"letters_per_s": 0},
        {"letters_per_s": float("inf")},
        {"size": (640, 0)},
        {"size": (100_000, 480)},
    ],
    ids=str,
)
def test_options_out_of_range_are_refused_at_once(options):
    with pytest.raises(SignwireError, match="must be from"):
        spell("a", **options)


@pytest.mark.parametrize("pace", [0.5, 1.5, 10])
def test_the_hand_is_out_of_view_after_each_word(pace):
    timeline = spell("to be", letters_per_s=pace).timeline
    hidden = [timeline.at(tick / 100).pose is None for tick in range(int(timeline.seconds * 100))]

    spans = [(gone, len(list(ticks)) / 100) for gone, ticks in groupby(hidden)]

    assert [gone for gone, _ in spans] == [True, False, True, False, True]
    assert min(spans[2][1], spans[4][1]) >= 0.7
