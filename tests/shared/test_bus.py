"""Real sockets, with the broker's loop turned by hand."""

from collections import Counter
from contextlib import ExitStack, closing

import pytest
import zmq

from signwire.bus import BrokerLink, PeerLink
from signwire.errors import SignwireError
from signwire.messages import Draft, End, Frame, Status, encode, prefix
from signwire.runner import Peer
from signwire.service import Assignment, Wiring
from signwire.settings import Settings
from tests.standins.bus import free_bus, until

HEADER = {"session": "a", "stream": 1.0, "time": 0.0}


class Bench:
    def __init__(self, stack, runtime):
        self.stack, self.settings = stack, Settings(bus=free_bus(), runtime=runtime)
        self.drops, self.heard = Counter(), {}
        self.broker = self.open_broker()

    def open_broker(self):
        return self.stack.enter_context(closing(BrokerLink(self.settings, self.drops)))

    def join(self, name, *topics, **wiring):
        link = PeerLink(self.settings, name, Wiring(**wiring), self.drops, *topics)
        peer = self.stack.enter_context(closing(Peer(link, name, self.drops)))
        self.heard[peer] = []
        return peer

    def until(self, condition):
        def turn():
            for message in self.broker.receive(0):
                self.broker.send(message)
            for peer, heard in self.heard.items():
                heard += peer.receive(0)
            return condition()

        return until(turn, 10)


@pytest.fixture
def bench(tmp_path_factory):
    with ExitStack() as stack:
        yield Bench(stack, tmp_path_factory.mktemp("r"))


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


def test_frames_are_newest_wins_and_the_end_is_kept(bench):
    capture = bench.join("capture", edge="capture", shares=(Frame, End), awaits=("landmarks",))
    bench.until(lambda: capture.receive(0) == [])
    censor = bench.join("censor", edge="censor", hears={"capture": (Frame,)})
    bench.until(lambda: censor.ready)
    assert not capture.ready
    reader = bench.join(
        "reader", edge="landmarks", hears={"capture": (Frame, End)}, skips_frames=True
    )
    bench.until(lambda: capture.ready and reader.ready)
    for seq in range(5):
        capture.send(Frame(**HEADER, seq=seq, width=1, height=1, pixels=memoryview(b"bgr")))
    capture.send(End(**HEADER, seq=4, stage="capture", reason="finished"))
    heard = bench.heard[reader]
    bench.until(lambda: heard and isinstance(heard[-1], End))
    assert heard[-2].seq == 4
    assert len(heard) - 1 + bench.drops["stale"] == 5


def test_frames_never_reach_the_broker(bench):
    sender, listener = bench.join("sender"), bench.join("listener", prefix(Frame), prefix(Draft))
    bench.until(lambda: sender.ready and listener.ready)
    sender.send(Frame(**HEADER, seq=0, width=1, height=1, pixels=memoryview(b"bgr")))
    sender.send(Draft(**HEADER, seq=0, text="x"))
    assert [m.topic for m in bench.until(lambda: bench.heard[listener])] == ["draft"]


def test_work_for_an_absent_replica_is_counted_and_not_queued(bench):
    bench.broker.send(Assignment("nobody", Draft(**HEADER, seq=0, text="")))
    assert bench.drops == {"replica unreachable": 1}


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
