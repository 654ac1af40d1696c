"""A word in progress outlasts what fails around it."""

import pytest
from msgspec.structs import replace

from signwire.messages import Configure, Roster, Word
from signwire.ownership import owner
from signwire_assembler.seams import SILENCE_S
from tests.standins.assembling import CAT, ended, feed, said
from tests.standins.bus import until
from tests.standins.redis import redis_server

SLOW_CAT = "c:.5 -:.2 a:4 -:.2 t:.5"
IN_THE_A = 30


def words(outputs):
    return [output for output in outputs if isinstance(output, Word)]


def tracked_anew(predictions, hand=7, **changes):
    """As from a tracker that has restarted: no message before, and another id for the hand."""
    renamed = [replace(p, hands=[replace(p.hands[0], id=hand)], **changes) for p in predictions]
    return [replace(renamed[0], previous=None), *renamed[1:]]


@pytest.mark.parametrize("killed_at", range(5, 57, 5))
def test_a_new_assembler_takes_up_the_draft(start, script, killed_at):
    predictions = ended(script(CAT))
    (whole,) = words(feed(start(), predictions))
    feed(start(), predictions[:killed_at])
    heir = start()
    (word,) = words([*feed(heir, predictions[killed_at:]), *heir.tick(3)])
    assert (word.spelled, word.id, word.unsure) == ("cat", whole.id, False)


def test_a_finished_word_leaves_no_draft_to_finish_again(start, script):
    predictions = ended(script(f"{CAT} 0:1 0:1"))
    assert said(feed(start(), predictions[:-30])) == ["cat"]
    assert said(feed(start(), predictions[-30:])) == ["finished"]


def test_a_deletion_is_not_made_twice_by_two_assemblers(start, script):
    predictions = ended(script("c:.5 -:.2 a:.5 -:.2 b:.5 -:.2 !:1 -:.3 t:.5"))
    feed(start(), predictions[:76])
    assert said(feed(start(), predictions[76:])) == ["cat", "finished"]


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
    assert feed(service, [Roster(session="x", replicas=("x",))]) == []
    assert [(word.text, word.late) for word in words(service.tick(SILENCE_S))] == [("cat", True)]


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
