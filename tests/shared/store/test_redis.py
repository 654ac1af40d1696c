import json
import signal
from collections import Counter
from contextlib import closing
from functools import partial

import pytest
from msgspec.structs import replace

from signwire.keys import make_keys
from signwire.settings import Settings
from signwire.store import StoreError, open_store
from signwire.store.outbox import Outbox
from signwire.store.redis import RedisStore
from tests.standins.bus import until
from tests.standins.redis import redis_server
from tests.standins.words import speech_of, word


@pytest.fixture
def server(tmp_path):
    with redis_server(tmp_path) as running:
        yield running


@pytest.fixture
def store(server):
    with closing(RedisStore(server.url, None, 86_400)) as opened:
        yield opened


def everything(server):
    client = server.client()
    read = {"stream": client.xrange, "hash": client.hgetall, "set": client.smembers}
    return str([read.get(client.type(key), client.get)(key) for key in client.scan_iter()])


def test_another_program_reads_the_words_from_the_stream(server, store):
    store.add(word("cat"))
    ((_, [(_, fields)]),) = server.client().xread({"signwire:v1:words:a": 0})
    assert json.loads(fields["word"])["text"] == "cat"


def test_what_is_expired_deleted_or_erased_is_in_no_key(server, store):
    RedisStore(server.url, None, 0.01).add(word("yesterday", id="1"))
    for each in [word("today", id="2"), word("oops", id="3"), word("secret", id="4", session="b")]:
        store.add(each)
        store.note(speech_of(each))
    store.revise(replace(word("", id="3"), revision=1, deleted=True))
    store.erase("b")
    until(lambda: store.entry("a", "1") is None)
    store.expire()
    kept = everything(server)
    assert [text for text in ["yesterday", "today", "oops", "secret"] if text in kept] == ["today"]


@pytest.mark.parametrize("fault", ["killed", "hung"])
def test_the_outbox_stores_in_order_once_redis_is_back(server, store, fault):
    store.add(word("before"))
    server.kill() if fault == "killed" else server.process.send_signal(signal.SIGSTOP)
    with closing(Outbox(Counter())) as outbox:
        for text in ["one", "two"]:
            outbox.put(partial(store.add, word(text)))
            outbox.put(partial(store.set_draft, "a", text.encode()), "draft")
        assert (outbox.drain(10), outbox.depth, store.answers()) == (False, 3, False)
        server.start() if fault == "killed" else server.process.send_signal(signal.SIGCONT)
        until(lambda: outbox.drain(1))
    assert [entry.word.text for entry in store.entries("a")] == ["before", "one", "two"]
    assert store.draft("a") == b"two"


def test_a_restart_between_two_calls_goes_unnoticed(server, store):
    store.add(word("before"))
    server.kill()
    server.start()
    assert store.last_id("a") == "before"


def test_a_full_redis_is_reported_without_the_words(server, store):
    server.client().config_set("maxmemory", 1)
    with pytest.raises(StoreError, match="memory") as caught:
        store.change_preferences("a", {"vocabulary": "Zanzibar"})
    assert "Zanzibar" not in str(caught.value)


def test_the_password_comes_from_the_keys_and_is_never_shown(tmp_path):
    list(make_keys(tmp_path))
    password = (tmp_path / "redis-password").read_text().strip()
    with redis_server(tmp_path, "--requirepass", password) as server:
        with closing(open_store(Settings(redis=server.url, keys=tmp_path))) as store:
            assert store.answers()
        url = server.url.replace("//", "//:hunter2@")
        with closing(open_store(Settings(redis=url))) as store, pytest.raises(StoreError) as caught:
            store.check()
    assert "password" in str(caught.value)
    assert "hunter2" not in str(caught.value)
