import sqlite3
from contextlib import closing

import pytest
from msgspec.structs import replace

from signwire.errors import SignwireError
from signwire.store import Preferences, Store
from tests.standins.words import speech_of, word

DAY_S = 86_400


@pytest.fixture
def clock():
    return [0.0]


@pytest.fixture
def store(tmp_path, clock):
    with closing(Store(tmp_path / "s.db", DAY_S, lambda: clock[0])) as opened:
        yield opened


def texts(entries):
    return [entry.word.text for entry in entries]


def test_preferences_outlast_the_process_and_never_expire(store, tmp_path):
    chosen = Preferences(paused=True, vocabulary="Zoë")
    store.set_preferences("a", chosen)
    with closing(Store(tmp_path / "s.db", DAY_S)) as later:
        later.expire()
        assert (later.preferences("a"), later.preferences("b")) == (chosen, Preferences())


def test_words_are_kept_once_in_order_and_read_from_any_of_them(store):
    for text in ["one", "two", "one", "three"]:
        store.add(word(text))
    store.add(word("other", session="b"))
    assert texts(store.entries("a")) == ["one", "two", "three"]
    assert texts(store.entries("a", after="one")) == ["two", "three"]
    assert (store.last_id("a"), store.last_id("c")) == ("three", "")


def test_speech_is_kept_only_for_the_word_as_it_stands(store):
    first = word("cat")
    second = replace(first, text="cap", revision=1)
    store.add(first)
    store.revise(second)
    store.note(speech_of(first))
    assert store.entry("a", first.id).speech is None
    store.note(speech_of(second))
    assert store.entry("a", first.id).speech == speech_of(second)


def test_expired_and_erased_words_leave_nothing_in_the_file(store, clock, tmp_path):
    store.add(word("yesterday"))
    clock[0] = DAY_S
    store.add(word("today"))
    store.add(word("secret", session="b"))
    assert texts(store.entries("a", after="yesterday")) == ["today"]
    store.expire()
    store.erase("b")
    assert store.sessions() == ["a"]
    content = (tmp_path / "s.db").read_bytes()
    assert [text in content for text in (b"yesterday", b"today", b"secret")] == [False, True, False]
    assert (tmp_path / "s.db").stat().st_mode & 0o077 == 0


def test_a_newer_store_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "s.db")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(SignwireError, match="upgrade"):
        Store(tmp_path / "s.db", DAY_S)
