"""The gateway in this process, with no bus, and a store that can be made to hang or fail."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from msgspec.structs import replace

from signwire.messages import Draft, Frame
from signwire.store import StoreError, open_store
from signwire_gateway import service
from tests.standins.bus import free_port, until
from tests.standins.gateway import GREY, Site, frame_message, hear


class MoodyStore:
    def __init__(self, store):
        self._store, self.refuses, self.waiting = store, (), []
        self.flowing = threading.Event()
        self.flowing.set()

    def __getattr__(self, name):
        def call(*arguments):
            if not self.flowing.is_set():
                self.waiting.append(name)
                self.flowing.wait()
            if name in self.refuses:
                raise StoreError("The store is away")
            return getattr(self._store, name)(*arguments)

        return call


@pytest.fixture(scope="module")
def parts(settings, tmp_path_factory):
    own = replace(settings, data=tmp_path_factory.mktemp("data"), port=free_port())
    store = MoodyStore(open_store(own))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(service, "open_store", lambda _: store)
        with closing(service.build(own)) as gateway:
            yield gateway, store, Site(None, f"http://127.0.0.1:{own.port}", None, None)


def test_a_store_that_hangs_holds_up_no_camera(parts):
    gateway, store, site = parts
    guest = site.guest()
    requests = [("GET", ""), ("GET", "/vocabulary"), ("GET", "/transcript"), ("DELETE", "/words/a")]
    with guest.stream() as socket, ThreadPoolExecutor(8) as pool:
        hear(socket, "alive")
        store.flowing.clear()
        try:
            answers = [pool.submit(guest.ask, *request) for request in requests]
            until(lambda: len(store.waiting) > len(requests))  # The stream asks too.
            socket.send(frame_message(0, GREY))
            until(lambda: any(isinstance(output, Frame) for output in gateway.tick(0)))
            gateway.handle_all([Draft(session=guest.session, stream=1, seq=0, time=0, text="d")], 0)
            assert hear(socket, "draft")["text"] == "d"
        finally:
            store.flowing.set()
        assert [answer.result().status_code for answer in answers] == [200, 200, 200, 404]


def test_changes_to_one_word_that_come_together_are_each_a_revision(parts):
    guest = parts[2].guest()
    path = f"/words/{guest.say('one')['id']}"
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda _: guest.ask("PATCH", path, json={}).json(), range(8))
    assert sorted(word["revision"] for word in answers) == list(range(1, 9))


def test_a_line_that_waits_for_the_store_is_erased_with_the_rest(parts, monkeypatch):
    gateway, store, site = parts
    guest = site.guest()
    monkeypatch.setattr(store, "refuses", ["add"])
    assert guest.say("secret")["text"] == "secret"
    until(lambda: gateway.vitals().store_up is False)
    assert guest.ask("DELETE", "/transcript").ok
    assert gateway.vitals().queues == {"outbox": 0}


def test_a_web_server_that_is_stuck_is_not_ready(parts, monkeypatch):
    gateway, _, site = parts
    until(lambda: gateway.vitals().working)
    monkeypatch.setattr(service, "_STUCK_S", 1.2)
    freed = threading.Event()
    gateway._loop.call_soon_threadsafe(freed.wait)
    try:
        until(lambda: not gateway.vitals().working)
    finally:
        freed.set()
    until(lambda: gateway.vitals().working)
    assert site.ask("GET", "/").ok
