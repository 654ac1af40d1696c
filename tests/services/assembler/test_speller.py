import pytest

from signwire.messages import Draft

CAT = "c:.5 -:.2 a:.5 -:.2 t:.5"


@pytest.mark.parametrize("fps", [10, 30, 60])
@pytest.mark.parametrize(("hold", "gap"), [(0.1, 0.1), (0.6, 0.3), (3, 0.5), (20, 0.5)])
def test_one_hold_is_one_letter_at_any_pace_and_rate(read, fps, hold, gap):
    assert read(f"-:.2 c:{hold} -:{gap} a:{hold} -:{gap} t:{hold}", fps, correction="off") == "cat"


def test_the_same_brief_shape_is_a_letter_at_speed_and_a_passing_one_when_slow(read):
    assert read("s:.13 -:.1 k:.1 -:.1 y:.13", correction="off") == "sky"
    assert read("s:2 -:.1 k:.1 -:.1 y:2", correction="off") == "sy"


def test_a_hold_that_wavers_is_one_letter(read):
    assert len(read("m/m/n:.6 m/n/n:.4 m/m/n:.6 m/n/n:.3", correction="off")) == 1


def test_the_draft_grows_and_then_clears(assemble):
    drafts = [m.text for m in assemble(f"{CAT} 0:1") if isinstance(m, Draft)]
    assert drafts == ["c", "ca", "cat", ""]


@pytest.mark.parametrize("ending", ["0:.5", "_:.4", "^:.5", ".:1.7"])
def test_a_drop_a_lowered_hand_a_palm_or_a_long_rest_ends_the_word(read, ending):
    assert read(f"{CAT} {ending} {CAT}") == "cat cat"


@pytest.mark.parametrize("lapse", ["0:.3", ".:.8", "^:.2", "!:.1"])
def test_a_lapse_does_not_split_a_word(read, lapse):
    assert read(f"c:1 {lapse} a:1 -:.2 t:1") == "cat"


def test_a_brief_loss_in_a_hold_does_not_double_it(read):
    assert read("c:1 -:.2 a:.6 0:.3 a:.6 -:.2 t:1", correction="off") == "cat"


@pytest.mark.parametrize("drop", ["0:2", "_:2"])
def test_the_word_follows_the_drop_within_0_6_s(words, drop):
    (word,) = words(f"{CAT} {drop}")
    assert word.time - word.end < 0.6


def test_a_thumb_down_deletes_one_letter(read):
    assert read("c:.5 -:.2 a:.5 -:.2 x:.5 -:.2 !:.7 -:.2 t:.5", correction="off") == "cat"
    assert read(f"{CAT} -:.2 !:.5 -:.3 !:.5", correction="off") == "c"


def test_after_a_deletion_the_same_letter_is_a_new_one(read):
    assert read("a:.5 -:.2 l:.5 -:.2 x:.5 !:.6 l:.5", correction="off") == "all"


def test_a_thumb_down_held_longer_cancels_the_word(read):
    assert read(f"d:.5 -:.2 o:.5 -:.2 g:.5 !:1.6 {CAT}") == "cat"


def test_spelling_that_never_stops_is_cut_into_words(words):
    assert len(words("a:.2 -:.1 b:.2 -:.1 " * 70, 10, correction="off")) == 2


def test_a_lapse_does_not_turn_a_cancel_into_deletions(read):
    assert read(f"{CAT} !:.8 0:.3 !:.8") == ""
    assert read(f"{CAT} !:.4 -:.04 !:.4", correction="off") == "ca"


@pytest.mark.parametrize("gesture", ["a:.15 !:.5", "!/!/!/!/a:.8", ".:1 !:.5 .:1"])
def test_the_way_into_and_out_of_a_deletion_leaves_no_trace(words, gesture):
    (word,) = words(f"c:.5 -:.2 a:.5 -:.2 y:.5 {gesture} t:.3")
    assert (word.spelled, word.unsure) == ("cat", False)


def test_a_beginner_may_rest_between_letters(words):
    (word,) = words("c:.6 .:1 a:.6 .:1 t:.6")
    assert (word.text, word.unsure) == ("cat", False)
