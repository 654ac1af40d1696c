from collections import Counter

import pytest
import zmq

from signwire.bus import BrokerLink, sockets
from signwire.errors import SignwireError
from signwire.messages import Draft, Hands, Status, Word, encode, prefix
from signwire.service import Assignment
from signwire.settings import Settings
from tests.standins.bus import until
from tests.standins.words import word

HEADER = {"session": "a", "stream": 1.0, "time": 0.0}


def test_once_ready_no_message_is_missed_and_no_other_session_is_heard(bench):
    sender, listener = bench.join("sender"), bench.join("listener", prefix(Draft, "a"))
    bench.until(lambda: sender.ready and listener.ready)
    ours = Draft(**HEADER, seq=0, text="x")
    sender.send(Draft(**HEADER | {"session": "ab"}, seq=0, text="x"))
    sender.send(ours)
    assert bench.until(lambda: bench.heard[listener]) == [ours]


def test_peers_carry_on_with_a_restarted_broker(bench):
    bench.join("sender")
    listener = bench.join("listener", prefix(Status, "sender"))
    bench.until(lambda: bench.heard[listener])
    bench.broker.close()
    bench.broker = bench.open_broker()
    listener.receive(0.05)
    bench.heard[listener].clear()
    assert bench.until(lambda: bench.heard[listener])[0].session == "sender"


def test_work_for_an_absent_replica_is_given_back(bench):
    assert not bench.broker.send(Assignment("nobody", [Draft(**HEADER, seq=0, text="")]))


def test_a_peer_is_not_ready_while_the_broker_is_away_and_then_sends_its_words_again(bench):
    sender, listener = bench.join("sender"), bench.join("listener", prefix(Word), prefix(Draft))
    bench.until(lambda: sender.ready and listener.ready)
    bench.broker.close()
    until(lambda: sender.receive(0) == [] and not sender.ready)
    sender.send(Draft(**HEADER, seq=0, text="x"))
    sender.send(word("kept"))
    bench.broker = bench.open_broker()
    assert bench.until(lambda: bench.heard[listener]) == [word("kept")]
    assert bench.drops["no broker"] == 2


def test_words_that_wait_for_a_frozen_process_are_late(bench, monkeypatch):
    monkeypatch.setattr(sockets, "LATE_S", -1)  # So every wait seems to have overrun.
    sender = bench.join("sender")
    bench.until(lambda: sender.ready)
    sender.send(word("old"))
    assert until(lambda: word("old", late=True) in bench.broker.receive(0.01))


def test_a_reader_that_stays_behind_sheds_what_perishes_and_keeps_the_words(bench, monkeypatch):
    monkeypatch.setattr(sockets, "_BEHIND_S", 0)
    sender = bench.join("sender")
    bench.until(lambda: sender.ready)
    for seq in range(900):
        sender.send(Hands(**HEADER, seq=seq, previous=None, hands=[]))
    sender.send(word("kept"))
    sender.close()  # It returns when all has left.
    heard = []
    until(lambda: heard.extend(bench.broker.receive(0.05)) or word("kept") in heard)
    assert bench.drops["stale"] == 900 - sum(isinstance(m, Hands) for m in heard) > 0


def test_a_malformed_or_huge_message_leaves_the_bus_working(bench):
    listener = bench.join("listener", prefix(Draft))
    bench.until(lambda: listener.ready)
    host, _, port = bench.settings.bus.rpartition(":")
    with zmq.Context() as context, context.socket(zmq.XPUB) as raw:
        raw.linger = 0
        raw.connect(f"{host}:{int(port) + 1}")
        bench.until(lambda: raw.poll(0))
        raw.send_multipart([b"draft/a/", b"\xc1"])
        raw.send_multipart([b"draft/a/", bytes(2 << 20)])
        bench.until(lambda: bench.drops["malformed"])
    good = Draft(**HEADER, seq=0, text="x")
    listener.send(good)
    assert [encode(m) for m in bench.until(lambda: bench.heard[listener])] == [encode(good)]
    assert bench.drops["malformed"] == 1


def test_a_port_in_use_is_named(bench):
    with pytest.raises(SignwireError, match=f"{bench.settings.bus}: Address already in use"):
        bench.open_broker()


@pytest.mark.parametrize("address", ["7470", "tcp://127.0.0.1", "tcp://127.0.0.1:65535"])
def test_a_bad_address_is_refused(address):
    with pytest.raises(SignwireError, match="is not like"):
        BrokerLink(Settings(bus=address), Counter())
