import sqlite3
from contextlib import closing

import pytest

from signwire.errors import SignwireError
from signwire.store.sqlite import SqliteStore
from tests.standins.words import word


def test_expired_and_erased_words_leave_nothing_in_the_file(tmp_path):
    path = tmp_path / "s.db"
    with closing(SqliteStore(path, 0)) as brief, closing(SqliteStore(path, 86_400)) as store:
        brief.add(word("yesterday"))
        store.add(word("today"))
        store.add(word("secret", session="b"))
        store.expire()
        store.erase("b")
    content = path.read_bytes()
    assert [text in content for text in (b"yesterday", b"today", b"secret")] == [False, True, False]
    assert path.stat().st_mode & 0o077 == 0


def test_a_newer_store_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "s.db")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(SignwireError, match="upgrade"):
        SqliteStore(tmp_path / "s.db", 1)
