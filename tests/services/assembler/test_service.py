import gc
import sqlite3
from contextlib import closing

from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st
from msgspec.structs import replace

from signwire.messages import Configure, Reading, Speech, State, Word, decode, encode
from signwire.store import Entry, open_store
from signwire_assembler.seams import SILENCE_S
from signwire_assembler.service import build
from tests.standins.assembling import CAT, ended, feed, said
from tests.standins.bus import until


def test_the_stream_s_end_finishes_the_word_and_follows_it(start, script):
    assert said(feed(start(), ended(script(CAT)))) == ["cat", "finished"]


def test_an_end_that_overtakes_the_last_predictions_waits_for_them(start, script):
    *predictions, end = ended(script("c:.3 -:.1 a:.3 -:.1 b:.2"))
    assert said(feed(start(), [*predictions[:-6], end, *predictions[-6:]])) == ["cab", "finished"]


def test_an_end_does_not_wait_for_ever(start, script):
    *predictions, end = ended(script(CAT))
    service = start()
    assert said(feed(service, [*predictions[:-1], end])) == []
    assert said(service.tick(4)) == ["cat", "finished"]


def test_silence_finishes_the_word_once(start, script):
    service = start()
    feed(service, script(CAT))
    assert said(service.tick(2 + SILENCE_S)) == ["cat", "silence"]
    assert said(service.tick(100)) == []


def test_a_stream_that_comes_long_after_another_starts_a_word_of_its_own(start, script):
    outputs = feed(start(), [*script(CAT), *ended(script("i:.5", stream=20.0)), *script(CAT)])
    assert said(outputs) == ["silence", "cat", "i", "finished"]


@examples(derandomize=True, deadline=None, max_examples=30)
@given(
    st.sampled_from(["cat", "quiz", "ab", "hex"]), st.randoms(use_true_random=True), st.floats(0, 6)
)
def test_loss_repeats_and_reordering_change_nothing(
    script, settings, tmp_path_factory, text, rng, shuffle
):
    """A seventh of the predictions are lost, a seventh come twice, and all are out of order."""
    predictions = script(" -:.2 ".join(f"{letter}:.5" for letter in text) + " 0:1.5")
    mangled = [p for p in predictions for _ in range(rng.choice([0, 1, 1, 1, 1, 1, 2]))]
    mangled.sort(key=lambda prediction: prediction.seq + rng.uniform(0, shuffle))
    unaided = replace(settings, correction="off", data=tmp_path_factory.mktemp("store"))
    with closing(build(unaided)) as service:
        assert said(feed(service, mangled)) == [text]


def test_sessions_do_not_mix(start, script):
    a, b = ended(script(CAT)), ended(script("d:.5 -:.2 o:.5 -:.2 g:.5", session="b"))
    outputs = feed(start(), [message for pair in zip(a, b, strict=True) for message in pair])
    assert {o.session: o.text for o in outputs if isinstance(o, Word)} == {"a": "cat", "b": "dog"}


def test_a_word_s_id_is_the_same_after_a_restart_and_unlike_the_next_word_s(
    start, script, tmp_path
):
    first, second = (
        [o.id for o in feed(service, ended(script(f"{CAT} 0:1 {CAT}"))) if isinstance(o, Word)]
        for service in (start(), start(data=tmp_path / "other"))
    )
    assert first == second
    assert len(set(first)) == 2


def test_a_pause_drops_the_draft_and_outlasts_a_restart(start, script):
    predictions = script(f"{CAT} 0:1 {CAT} 0:1 i:.6 0:1")
    outputs = feed(
        start(), [*predictions[:40], Configure(session="a", paused=True), *predictions[40:80]]
    )
    assert State(session="a", paused=True, confirm=False, alphabet=None, live=True) in outputs
    assert said(outputs) == []
    resumed = [*predictions[80:160], Configure(session="a", paused=False), *predictions[160:]]
    assert said(feed(start(), resumed)) == ["i"]


def test_words_are_stored_with_how_their_speaking_went(start, script, settings, tmp_path):
    service = start()
    (word,) = (o for o in feed(service, ended(script(CAT))) if isinstance(o, Word))
    speech = Speech(
        **word.header(), word_id=word.id, text="cat", spoken=True, voice="piper", problem=None
    )
    feed(service, [speech], since=5)
    with closing(open_store(replace(settings, data=tmp_path))) as store:
        assert store.entries("a") == [Entry(word, speech)]


def test_a_word_is_published_while_the_store_is_locked_and_stored_after(start, script, tmp_path):
    service = start()
    feed(service, script(CAT))
    with closing(sqlite3.connect(tmp_path / "sessions.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert said(service.handle(ended(script(CAT))[-1], 2)) == ["cat", "finished"]
        other.execute("ROLLBACK")
        assert other.execute("SELECT count(*) FROM words").fetchone() == (0,)
        until(lambda: other.execute("SELECT count(*) FROM words").fetchone() == (1,))


def test_confirming_and_vocabulary_belong_to_one_session(start, script):
    asked = Configure(session="a", confirm=True, vocabulary="CAT")
    outputs = feed(start(), [asked, *ended(script(CAT)), *ended(script(CAT, session="b"))])
    words = [(o.text, o.held) for o in outputs if isinstance(o, Word)]
    assert words == [("CAT", True), ("cat", False)]


def test_an_unknown_alphabet_changes_nothing(start):
    (state,) = feed(start(), [Configure(session="a", paused=True, alphabet="../asl")])
    assert (state.paused, state.alphabet) == (False, None)


def test_predictions_in_another_alphabet_are_not_read_and_the_choice_is_repeated(start, script):
    outputs = feed(start(), ended([replace(p, alphabet="other") for p in script(CAT)]))
    assert said(outputs) == ["finished"]
    assert sum(isinstance(output, State) for output in outputs) > 1


LABELS = st.sampled_from([*"aijz", "rest", "palm", "thumb_down", "repeat", "?"])
READINGS = st.builds(
    Reading,
    id=st.integers(0, 1),
    moment=st.floats(-1, 5),
    in_view=st.booleans(),
    height=st.floats(-1e3, 1e3),
    palm=st.floats(-1, 1e3),
    probabilities=st.dictionaries(LABELS, st.floats(0, 1)),
)


@examples(derandomize=True, deadline=None, max_examples=80)
@given(st.lists(st.lists(READINGS, max_size=2), min_size=5, max_size=30))
def test_any_well_formed_readings_give_well_formed_words(
    script, settings, tmp_path_factory, frames
):
    service = build(replace(settings, correction="off", data=tmp_path_factory.getbasetemp()))
    predictions = [replace(p, hands=f) for p, f in zip(script("a:1"), frames, strict=False)]
    outputs = feed(service, ended(predictions))
    service.close()
    assert [decode(encode(output)) for output in outputs] == outputs
    assert said(outputs)[-1] == "finished"


def test_nothing_is_kept_of_sessions_that_have_gone(start, script):
    service = start(correction="off")

    def objects_after(sessions):
        for n in sessions:
            feed(service, ended(script("a:.2 -:.1 b:.2", session=f"s{n}")), since=3 * n)
        gc.collect()
        return len(gc.get_objects())

    settled = objects_after(range(10))
    assert objects_after(range(10, 70)) - settled < 60
