"""A word in progress outlasts what fails around it."""

import pytest
from msgspec.structs import replace

from signwire.messages import Configure, Erased, Roster, Word
from signwire.ownership import owner
from signwire_assembler.seams import SILENCE_S
from tests.standins.assembling import CAT, ended, feed, said
from tests.standins.bus import until
from tests.standins.redis import redis_server

SLOW_CAT = "c:.5 -:.2 a:4 -:.2 t:.5"
IN_THE_A = 30
REPLAYED = 30  # The broker deals a failed assembler's last second again.


def words(outputs):
    return [output for output in outputs if isinstance(output, Word)]


def tracked_anew(predictions, hand=7, **changes):
    """As from a tracker that has restarted: no message before, and another id for the hand."""
    renamed = [replace(p, hands=[replace(p.hands[0], id=hand)], **changes) for p in predictions]
    return [replace(renamed[0], previous=None), *renamed[1:]]


@pytest.mark.parametrize("killed_at", range(5, 57, 5))
def test_a_new_assembler_takes_up_the_draft(start, script, tmp_path, killed_at):
    predictions = ended(script(CAT))
    (whole,) = words(feed(start(data=tmp_path / "other"), predictions))
    feed(start(), predictions[:killed_at])
    heir = start()
    (word,) = words([*feed(heir, predictions[max(0, killed_at - REPLAYED) :]), *heir.tick(3)])
    assert (word.spelled, word.id, word.unsure) == ("cat", whole.id, False)


def test_a_finished_word_leaves_no_draft_to_finish_again(start, script):
    predictions = ended(script(f"{CAT} 0:1 0:1"))
    assert said(feed(start(), predictions[:-30])) == ["cat"]
    assert said(feed(start(), predictions[IN_THE_A:])) == ["finished"]


def test_a_deletion_is_not_made_twice_by_two_assemblers(start, script):
    predictions = ended(script("c:.5 -:.2 a:.5 -:.2 b:.5 -:.2 !:1 -:.3 t:.5"))
    feed(start(), predictions[:76])
    assert said(feed(start(), predictions[76 - REPLAYED :])) == ["cat", "finished"]


def test_a_restarted_tracker_s_hand_goes_on_with_the_word(start, script):
    predictions = script(SLOW_CAT)
    outputs = feed(start(), ended([*predictions[:IN_THE_A], *tracked_anew(predictions[75:])]))
    assert [(word.spelled, word.unsure) for word in words(outputs)] == [("cat", False)]


def test_a_restarted_camera_s_stream_goes_on_with_the_word(start, script):
    later = tracked_anew(script("a:1 -:.2 t:.5", stream=3.5))
    outputs = feed(start(), [*script(CAT)[:IN_THE_A], *ended(later)])
    assert said(outputs) == ["silence", "cat", "finished"]


def test_a_stream_that_said_that_it_ended_leaves_nothing_to_the_next(start, script):
    outputs = feed(start(), [*ended(script(CAT)), *ended(script("i:1", stream=3.0))])
    assert said(outputs) == ["cat", "finished", "i", "finished"]


@pytest.mark.parametrize(("during", "unsure"), [("a:3", False), ("r:1.5 -:.2 e:1.3", True)])
def test_a_word_that_may_have_lost_letters_is_shown_and_not_spoken(start, script, during, unsure):
    predictions = script(f"c:.5 -:.2 a:.5 {during} -:.2 t:.5 0:1 {CAT}")
    outputs = feed(start(), ended([*predictions[:36], *predictions[115:]]))
    assert [word.unsure for word in words(outputs)] == [unsure, False]


@pytest.mark.parametrize("lost", [12, 20, 45])
def test_no_break_makes_a_wrong_word_that_is_spoken(start, script, lost):
    text, service = "c:.3 -:.1 a:.3 -:.1 r:.3 -:.1 t:.3 0:.5 d:.3 -:.1 o:.3 -:.1 g:.3", start()
    for first in range(9, 92 - lost, 2):
        predictions = script(text, session=f"s{first}")
        del predictions[first : first + lost]
        outputs = [
            *feed(service, ended(predictions), since=first * 9),
            *service.tick(first * 9 + 6),
        ]
        assert {word.spelled for word in words(outputs) if not word.unsure} <= {"cart", "dog"}


def test_what_was_spelled_in_a_pause_is_not_read_by_the_next_assembler(start, script):
    predictions = ended(script(f"{CAT} 0:1"))
    pause, resume = (Configure(session="a", paused=paused) for paused in (True, False))
    feed(start(), [pause, *predictions[:60], resume])
    assert said(feed(start(), predictions[IN_THE_A:])) == ["finished"]


@pytest.mark.parametrize("told", [True, False], ids=["stalled", "cut off"])
def test_an_assembler_that_was_away_undoes_nothing_that_its_heir_did(start, script, told):
    predictions, alone = (
        script("c:.5 -:.2 a:.5 -:.2 !:1.5 0:1"),
        Roster(session="x", replicas=("x",)),
    )
    away, heir = start(), start()
    feed(away, [alone, *predictions[:IN_THE_A]])
    feed(heir, [*predictions, Configure(session="a", paused=True)])
    stale = [Configure(session="a", paused=False), Roster(session="x", replicas=("y",))]
    outputs = feed(away, [*(stale if told else []), *[alone] * 5], since=3 * SILENCE_S)
    assert words(outputs) == []
    assert feed(start(), [Configure(session="a")])[0].paused


def test_a_pause_is_read_even_while_the_store_takes_no_writes(start, script, tmp_path):
    with redis_server(tmp_path) as server:
        feed(start(redis=server.url), [Configure(session="a", paused=True)])
        server.client().config_set("maxmemory", 1)
        service = start(redis=server.url)
        outputs = feed(service, [*ended(script(CAT, session="b")), *ended(script(CAT))])
        assert [word.session for word in words(outputs)] == ["b"]
        assert not service.vitals().store_up

        feed(service, [Erased(session="b")])
        server.client().config_set("maxmemory", 0)
        until(lambda: service.outbox.drain(1))
        assert not server.client().exists("signwire:v1:words:b")


def test_a_vocabulary_that_comes_in_mid_word_does_not_split_it(start, script):
    predictions = ended(script(CAT))
    predictions.insert(IN_THE_A, Configure(session="a", vocabulary="CAT"))
    assert said(feed(start(), predictions)) == ["CAT", "finished"]


def test_a_word_from_predictions_that_waited_long_is_late(start, script):
    waited = [replace(prediction, late=True) for prediction in script(f"{CAT} 0:1")]
    assert [word.late for word in words(feed(start(), waited))] == [True]


def test_a_session_that_moves_to_another_assembler_is_finished_once(start, script):
    (old,) = {"x", "y"} - {owner(("x", "y"), "a")}
    first, second, predictions = start(), start(), ended(script(CAT))
    feed(first, [Roster(session=old, replicas=(old,)), *predictions[:IN_THE_A]])
    feed(first, [Roster(session=old, replicas=("x", "y"))], since=1)
    assert said(feed(second, predictions[IN_THE_A:])) == ["cat", "finished"]
    assert list(first.tick(2 + SILENCE_S)) == []


def test_an_end_that_came_early_is_passed_on_by_an_assembler_that_leaves(start, script):
    *predictions, end = ended(script(CAT))
    leaving, heir = start(), start()
    feed(leaving, [*predictions[:-9], end])
    passed_on = list(leaving.hand_over())
    leaving.outbox.drain(5)
    assert said(feed(heir, [*passed_on, *predictions[-9:]])) == ["cat", "finished"]


def test_a_draft_whose_stream_ended_with_no_assembler_is_finished_late(start, script):
    feed(start(), script(CAT))
    service = start()
    outputs = feed(service, [Roster(session="x", replicas=("x",))] * round(31 * SILENCE_S))
    assert [(word.text, word.late) for word in words(outputs)] == [("cat", True)]


def test_without_redis_it_reads_on_keeps_a_pause_and_overwrites_nothing(start, script, tmp_path):
    with redis_server(tmp_path) as server:
        feed(start(redis=server.url), [Configure(session="b", vocabulary="CAT")])
        service = start(redis=server.url)
        feed(service, [Configure(session="a", paused=True)])
        server.kill()
        asked = Configure(session="b", confirm=True)
        streams = [*ended(script(CAT)), asked, *script(f"{CAT} 0:1", session="b")]
        outputs = feed(service, streams)
        assert [(word.session, word.text) for word in words(outputs)] == [("b", "cat")]
        server.start()
        until(lambda: service.outbox.drain(1))
        outputs = feed(service, ended(script(f"0:1 {CAT}", session="b", stream=6.0)), since=6)
        assert [(word.text, word.held) for word in words(outputs)] == [("CAT", True)]
        assert server.client().xlen("signwire:v1:words:b") == 2
