from signwire.hands.window import pack_points, pack_window
from signwire.messages import End, Frame, Hand, Hands, Request
from signwire.service import Assignment
from signwire_broker.service import Broker


def hands(seq):
    hand = Hand(id=0, box=None, landmarks=None, window=pack_window([0], [pack_points(None)]))
    return Hands(session="a", stream=0, seq=seq, time=0, previous=None, hands=[hand])


def dealt(broker, message, now=0.0):
    outputs = broker.handle(message, now)
    return [(out.replica, out.message) for out in outputs if isinstance(out, Assignment)]


def ask(broker, name, role="classifier", now=0.0):
    return dealt(broker, Request(session=name, role=role), now)


def test_a_classifier_gets_one_message_for_each_request():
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
    assert (dealt.message, public.hands[0].crop, public.roi) == (sent, None, None)
