import pytest
from msgspec.structs import replace

from signwire.messages import Word
from signwire.packs.pack import Pack
from signwire_assembler.correction import Corrector
from signwire_assembler.stream import WordStream


def firm(text):
    return " -:.2 ".join(f"{letter}:.6" for letter in text)


def test_a_fleeting_letter_is_settled_by_english(words):
    (word,) = words("b:.6 -:.2 a:.6 -:.1 y:.1 -:.1 d:.6")
    assert (word.spelled, word.text) == ("bayd", "bad")
    assert "bayd" in word.alternatives


@pytest.mark.parametrize(("mode", "text"), [("off", "bayd"), ("gentle", "bayd"), ("strong", "bad")])
def test_only_strong_correction_overrules_a_firm_letter(read, mode, text):
    assert read(firm("bayd"), correction=mode) == text


def test_a_doubtful_letter_is_settled_by_english(read):
    steps = "h:.5 -:.2 a:.5 -:.2 m/m/n:.5 -:.2 d:.5"
    assert (read(steps, correction="off"), read(steps)) == ("hamd", "hand")


@pytest.mark.parametrize("name", ["siobhan", "nkechi", "xiadong", "ml", "i", "jon", "god"])
def test_what_is_clearly_spelled_stays(words, name):
    (word,) = words(firm(name))
    assert (word.text, word.unsure) == (name, False)


@pytest.mark.parametrize("between", ["~:.3", "-:1"])
def test_a_slide_or_a_re_form_doubles_a_letter(read, between):
    assert read(f"t:.6 -:.2 o:.6 {between} o:.6", correction="off") == "too"


def test_english_doubles_a_letter_where_the_hand_does_not(words):
    (word,) = words(firm("cofe"))
    assert (word.spelled, word.text) == ("cofe", "coffee")


@pytest.mark.parametrize(
    ("steps", "text"),
    [("i:.6 -:.4 j:.4 i:.6", "j"), ("d:.6 -:.3 g:.2 -:.3 z:.4 d:.5", "z")],
)
def test_a_stroke_leaves_no_stray_letter(read, steps, text):
    assert read(steps) == read(steps, correction="off") == text


def test_english_keeps_a_real_i_beside_a_j(read):
    assert read("f:.5 -:.2 i:.6 -:.3 j:.4 -:.2 i:.5") == "fiji"


def test_the_vocabulary_settles_doubt_and_keeps_the_written_form(read, tmp_path):
    (tmp_path / "names.txt").write_text("Ámna\n", encoding="utf-8")
    steps = "a:.5 -:.2 m/n/n:.5 -:.5 n:.5 -:.2 a:.5"
    assert (read(steps), read(steps, vocabulary=tmp_path / "names.txt")) == ("anna", "Ámna")


@pytest.mark.parametrize(
    "steps",
    [
        ".:.3 c:.1 .:.3",
        "c:.2 .:.8 o:.2 .:.8 w:.2",
        "q/x/f/k/v:.6 -:.2 q/x/f/k/v:.6 -:.2 b/w/y/p:.6",
    ],
    ids=["passing", "resting between", "blurred"],
)
def test_a_doubtful_word_is_unsure(words, steps):
    assert [word.unsure for word in words(steps)] == [True]


def test_a_long_clear_name_is_not_trimmed_to_a_word(read):
    assert read(f"{firm('global')} -:.2 t:.35") == "globalt"


def test_a_sign_for_a_word_stands_apart_and_the_letters_beside_it_are_corrected(
    script, pack, settings
):
    signs = [*pack.manifest.signs, "hello", "7"]
    manifest = replace(pack.manifest, signs=signs, slots=[0, 0, *pack.manifest.slots])
    mixed = Pack(pack.folder, manifest)
    stream = WordStream(mixed, Corrector(mixed, settings.correction, {}))
    steps = "c:.5 -:.2 a:.5 -:.2 t/s:.5 -:.2 hello:.5 ~:.4 hello:.5 -:.2 b:.5 -:.2 7:.5 0:.6"
    messages = [message for each in script(steps) for message in stream.read(each)]
    assert [m.text for m in messages if isinstance(m, Word)] == ["cat", "hello", "b7"]
    assert messages[-5].text.endswith(" hello b7")
