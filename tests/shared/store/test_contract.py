"""What both stores do alike."""

from contextlib import ExitStack, closing

import pytest
from msgspec.structs import replace

from signwire.settings import Settings
from signwire.store import Preferences, open_store, redis, sqlite
from tests.standins.bus import until
from tests.standins.redis import redis_server
from tests.standins.words import speech_of, word

MOMENT_H = 0.05 / 3600


@pytest.fixture(params=["sqlite", "redis"])
def connect(request, tmp_path):
    with ExitStack() as stack:
        url = stack.enter_context(redis_server(tmp_path)).url if request.param == "redis" else None
        settings = Settings(data=tmp_path, redis=url)
        yield lambda **changed: stack.enter_context(
            closing(open_store(replace(settings, **changed)))
        )


@pytest.fixture
def store(connect):
    return connect()


def texts(entries):
    return [entry.word.text for entry in entries]


def test_preferences_change_one_by_one_and_outlast_the_process(store, connect):
    store.change_preferences("a", {"paused": True, "alphabet": "isl", "vocabulary": "Zoë"})
    store.change_preferences("a", {"alphabet": None})
    later = connect()
    assert later.preferences("a") == Preferences(paused=True, vocabulary="Zoë")
    assert later.preferences("b") == Preferences()


def test_drafts_and_choices_expire_and_a_vocabulary_never_does(store, monkeypatch):
    for module in (redis, sqlite):
        monkeypatch.setattr(module, "CHOICES_S", 1)
        monkeypatch.setattr(module, "DRAFT_S", 1)
    store.set_draft("a", b"do")
    store.change_preferences("a", {"paused": True, "vocabulary": "Zoë"})
    until(lambda: not store.preferences("a").paused)
    store.expire()
    assert (store.preferences("a").vocabulary, store.draft("a"), store.drafting()) == (
        "Zoë",
        None,
        [],
    )


def test_a_draft_is_kept_until_it_is_cleared(store):
    store.set_draft("a", b"\x00d")
    store.set_draft("a", b"\x00do")
    store.set_draft("b", b"c")
    store.set_draft("b", None)
    assert (store.draft("a"), store.draft("b"), store.drafting()) == (b"\x00do", None, ["a"])


def test_words_are_kept_once_in_order_and_read_from_any_of_them(store):
    for text in ["one", "two", "one", "three"]:
        store.add(word(text))
    store.add(word("other", session="b"))
    assert texts(store.entries("a")) == ["one", "two", "three"]
    assert texts(store.entries("a", after="one")) == ["two", "three"]
    assert texts(store.entries("a", after="other")) == ["one", "two", "three"]
    assert (store.last_id("a"), store.last_id("c")) == ("three", "")
    assert (store.entry("a", "two").word, store.entry("b", "two")) == (word("two"), None)


def test_a_revised_word_keeps_its_place(store):
    for text in ["one", "two", "three"]:
        store.add(word(text))
    store.revise(replace(word("one"), text="won", revision=1))
    store.revise(word("never added"))
    store.add(word("one"))
    assert texts(store.entries("a")) == ["won", "two", "three"]
    assert texts(store.entries("a", after="two")) == ["three"]
    assert store.last_id("a") == "three"


def test_speech_is_kept_only_for_the_word_as_it_stands(store):
    first = word("cat")
    second = replace(first, text="cap", revision=1)
    store.add(first)
    store.note(speech_of(first))
    store.revise(second)
    assert store.entry("a", first.id).speech is None
    store.note(speech_of(first))
    assert store.entry("a", first.id).speech is None
    store.note(speech_of(second))
    assert store.entry("a", first.id).speech == speech_of(second)


def test_each_word_expires_by_itself(store, connect):
    connect(keep_hours=MOMENT_H).add(word("yesterday"))
    connect(keep_hours=MOMENT_H).add(word("gone", session="b"))
    store.add(word("today"))
    until(lambda: store.sessions() == ["a"])
    assert texts(store.entries("a")) == texts(store.entries("a", after="yesterday")) == ["today"]


def test_erasing_takes_one_session_s_words_and_draft(store):
    for session in "ab":
        store.add(word("secret", session=session))
        store.set_draft(session, b"se")
    store.erase("a")
    assert (store.sessions(), store.drafting(), store.entries("a")) == (["b"], ["b"], [])
