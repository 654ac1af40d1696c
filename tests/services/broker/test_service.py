import pytest

from signwire.hands.window import pack_points, pack_window
from signwire.messages import End, Frame, Hand, Hands, Request, Roster
from signwire.service import Assignment
from signwire_broker.service import Broker
from tests.standins.words import word


def hands(seq):
    hand = Hand(id=0, box=None, landmarks=None, window=pack_window([0], [pack_points(None)]))
    return Hands(session="a", stream=0, seq=seq, time=0, previous=None, hands=[hand])


def dealt(broker, message, now=0.0):
    outputs = broker.handle(message, now)
    return [
        (out.replica, each)
        for out in outputs
        if isinstance(out, Assignment)
        for each in out.messages
        if not isinstance(each, Roster)
    ]


def ask(broker, name, role="classifier", now=0.0, count=1):
    return dealt(broker, Request(session=name, role=role, count=count), now)


def test_a_classifier_gets_work_only_when_it_asks():
    broker = Broker()
    assert ask(broker, "c1") == ask(broker, "c1") == []
    assert dealt(broker, hands(0)) == [("c1", hands(0))]
    assert dealt(broker, hands(1)) == []
    assert ask(broker, "c2") == [("c2", hands(1))]


def test_subscribers_get_hands_without_the_window():
    (published,) = Broker().handle(hands(0), 0.0)
    assert published.hands[0].window is None


def test_stale_work_is_dropped_and_counted():
    broker = Broker()
    dealt(broker, hands(0), now=0)
    dealt(broker, hands(1), now=1)
    assert ask(broker, "c1", now=1) == [("c1", hands(1))]
    assert broker.drops == {"stale": 1}


def test_a_classifier_that_has_gone_silent_gets_nothing():
    broker = Broker()
    ask(broker, "c1", now=0)
    assert dealt(broker, hands(0), now=5) == []


def test_when_an_assembler_leaves_only_its_sessions_move():
    broker = Broker()

    def owners(names, now):
        for name in names:
            ask(broker, name, "assembler", now)
        ends = [
            End(session=f"s{n}", stream=0, seq=0, time=0, stage="landmarks", reason="lost")
            for n in range(60)
        ]
        return [dealt(broker, end, now)[0][0] for end in ends]

    before, after = owners("xyz", now=0), owners("xy", now=5)
    assert (set(before), set(after)) == (set("xyz"), set("xy"))
    assert all(new == old for old, new in zip(before, after, strict=True) if old != "z")


def test_a_frame_never_crosses():
    broker = Broker()
    frame = Frame(
        session="a", stream=0, seq=0, time=0, width=1, height=1, pixels=memoryview(b"bgr")
    )
    assert list(broker.handle(frame, 0)) == []
    assert broker.drops == {"frame": 1}


def test_crops_go_to_a_classifier_and_to_no_subscriber():
    hand = Hand(id=0, box=(0, 0, 9, 9), landmarks=None, crop=bytes(128 * 128))
    sent = Hands(session="a", stream=1, seq=0, time=0, previous=None, hands=[hand], roi=hand)
    broker = Broker()
    list(broker.handle(Request(session="c", role="classifier"), 0))
    dealt, public = broker.handle(sent, 0)
    assert (*dealt.messages, public.hands[0].crop, public.roi) == (sent, None, None)


def test_a_backlog_goes_out_in_batches_no_larger_than_were_asked_for():
    broker = Broker()
    list(broker.handle_all([hands(seq) for seq in range(10)], 0))
    asking = [
        Request(session=name, role="classifier", count=n) for name, n in [("a", 32), ("b", 2)]
    ]
    batches = {out.replica: [m.seq for m in out.messages] for out in broker.handle_all(asking, 0)}
    assert batches == {"a": [0, 1, 2, 3, 4], "b": [5, 6]}


def test_the_work_of_a_stalled_classifier_goes_to_one_that_is_idle():
    broker = Broker()
    ask(broker, "stalled")
    assert dealt(broker, hands(0)) == [("stalled", hands(0))]
    assert ask(broker, "idle", now=0.05) == []
    assert list(broker.tick(0.15)) == [Assignment("idle", [hands(0)])]


@pytest.mark.parametrize("says_goodbye", [True, False])
def test_the_work_of_a_classifier_that_has_gone_is_dealt_again_at_once(says_goodbye):
    broker = Broker()
    ask(broker, "gone"), ask(broker, "here")
    assignment, _ = broker.handle(hands(0), 0)
    if says_goodbye:
        assert ask(broker, "gone", count=0) == [("here", hands(0))]
    else:
        broker.undelivered(assignment, 0)
        assert list(broker.tick(0)) == [Assignment("here", [hands(0)])]
    assert broker.vitals().replicas["classifier"] == 1


def test_an_assembler_that_stalled_is_told_that_it_has_lost_its_sessions():
    broker = Broker()
    ask(broker, "x", "assembler"), ask(broker, "y", "assembler", now=1)
    told = {out.replica: out.messages for out in broker.tick(2)}
    assert told == {name: [Roster(session=name, replicas=("y",))] for name in "xy"}


def test_each_word_goes_to_one_speaker():
    broker = Broker()
    ask(broker, "x", "speech"), ask(broker, "y", "speech")
    speakers = [dealt(broker, word("hi", session=f"s{n}")) for n in range(20)]
    assert sorted({name for ((name, _),) in speakers}) == ["x", "y"]


def test_words_wait_for_speech_to_return_and_those_that_waited_long_are_late():
    broker = Broker()
    dealt(broker, word("old"), now=0), dealt(broker, word("new"), now=4)
    given = [(each.text, each.late) for _, each in ask(broker, "s", "speech", now=5)]
    assert given == [("old", True), ("new", False)]


def test_what_a_failed_assembler_was_lately_given_goes_to_its_heir():
    broker = Broker()
    ends = [
        End(session="a", stream=0, seq=n, time=0, stage="landmarks", reason="lost")
        for n in (0, 1, 2)
    ]
    for end, now in zip(ends, [0, 1.4, 2.5], strict=True):
        ask(broker, "x", "assembler", now=min(now, 1.5))
        assert dealt(broker, end, now) == [("x", end)]
    assert ask(broker, "y", "assembler", now=3.1) == [("y", end) for end in ends[1:]]


@pytest.mark.parametrize("count", [1, 4])
def test_slow_classifiers_are_never_left_idle_while_hands_wait(count):
    """On the test's own clock each takes 20 ms a message, and 300 a second are offered."""
    broker, free_at, read = Broker(), dict.fromkeys(range(count), 0), 0
    for ms in range(3000):
        asking = [Request(session=str(n), role="classifier") for n in free_at if free_at[n] == ms]
        for out in broker.handle_all([*asking, *[hands(ms)] * (ms % 10 < 3)], ms / 1000):
            if isinstance(out, Assignment):
                free_at[int(out.replica)] = ms + 20 * len(out.messages)
                read += len(out.messages)
    assert read == pytest.approx(count * 150, abs=count)
