import sqlite3
from contextlib import closing

import pytest

from signwire.errors import SignwireError
from signwire.store import Store


def test_a_pause_is_kept_for_its_session_alone(tmp_path):
    with closing(Store(tmp_path / "s.db")) as store:
        store.set_paused("a", True)
    with closing(Store(tmp_path / "s.db")) as store:
        assert (store.is_paused("a"), store.is_paused("b")) == (True, False)
        store.set_paused("a", False)
        assert not store.is_paused("a")


def test_a_newer_store_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "s.db")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(SignwireError, match="upgrade"):
        Store(tmp_path / "s.db")
