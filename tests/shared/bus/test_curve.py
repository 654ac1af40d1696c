import shutil
from collections import Counter

import msgpack
import pytest
import zmq

from signwire.bus import BrokerLink, PeerLink
from signwire.errors import SignwireError
from signwire.keys import make_keys
from signwire.messages import Word, prefix
from signwire.service import Wiring
from signwire.settings import Settings
from tests.standins.words import word


def hears_a_word(bench, listener):
    sender = bench.join("sender")
    bench.until(lambda: sender.ready and listener.ready)
    sender.send(word("hello"))
    return bench.until(lambda: bench.heard[listener]) == [word("hello")]


@pytest.mark.parametrize("host", ["0.0.0.0", "*", "broker"])
def test_off_loopback_neither_end_starts_without_keys(host):
    settings = Settings(bus=f"tcp://{host}:7470")
    with pytest.raises(SignwireError, match="needs keys"):
        BrokerLink(settings, Counter())
    with pytest.raises(SignwireError, match="needs keys"):
        PeerLink(settings, "a", Wiring(), Counter())


def test_a_subscriber_s_key_reads_and_can_neither_publish_nor_take_work(locked, tmp_path):
    theirs = tmp_path / "keys/subscribers/app"
    listener = locked.join("app", prefix(Word), keys=theirs, publishes=False)
    writer = locked.join("writer", keys=theirs, works_as="classifier")
    locked.until(lambda: locked.drops["key refused"] >= 2)
    writer.send(word("forged"))
    assert hears_a_word(locked, listener)
    assert not writer.ready


def test_the_broker_s_public_key_admits_no_one_until_their_own_is_listed(locked, tmp_path):
    list(make_keys(tmp_path / "other"))
    shutil.copy(tmp_path / "keys/broker.key", tmp_path / "other")
    stranger = locked.join("stranger", prefix(Word), keys=tmp_path / "other", publishes=False)
    locked.until(lambda: locked.drops["key refused"])
    assert hears_a_word(locked, locked.join("service", prefix(Word)))
    assert (stranger.ready, locked.heard[stranger]) == (False, [])

    shutil.copy(tmp_path / "other/service.key", tmp_path / "keys/subscriber-new.key")
    friend = locked.join("friend", keys=tmp_path / "other", publishes=False)
    assert locked.until(lambda: friend.ready)


def test_plain_zeromq_subscribes_with_the_key_files_and_not_without(locked, tmp_path):
    theirs, sender = tmp_path / "keys/subscribers/app", locked.join("sender")
    with (
        zmq.Context() as context,
        context.socket(zmq.SUB) as keyed,
        context.socket(zmq.SUB) as bare,
    ):
        keyed.curve_serverkey = (theirs / "broker.key").read_bytes().strip()
        keyed.curve_secretkey = secret = (theirs / "client.key_secret").read_bytes().strip()
        keyed.curve_publickey = zmq.curve_public(secret)
        for socket in (bare, keyed):
            socket.linger = 0
            socket.connect(locked.settings.bus)
            socket.subscribe("word/")
        locked.until(lambda: sender.send(word("hello")) and keyed.poll(0))
        assert msgpack.unpackb(keyed.recv_multipart()[1])["text"] == "hello"
        assert not bare.poll(0)
