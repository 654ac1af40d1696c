"""The store on one machine: a file that only its user can read."""

import math
import sqlite3
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from signwire.errors import SignwireError
from signwire.messages import Speech, Word
from signwire.store.interface import (
    CHOICES_S,
    DRAFT_S,
    VERSION,
    Entry,
    Preferences,
    Store,
    StoreError,
    entry_of,
    preferences_of,
    to_json,
)

_BUSY_S = 1.0
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS choices (
        session TEXT, name TEXT, value TEXT NOT NULL, expires REAL NOT NULL,
        PRIMARY KEY (session, name)
    );
    CREATE TABLE IF NOT EXISTS drafts (
        session TEXT PRIMARY KEY, draft BLOB NOT NULL, expires REAL NOT NULL
    );
    CREATE TABLE IF NOT EXISTS words (
        place INTEGER PRIMARY KEY AUTOINCREMENT,
        session TEXT NOT NULL,
        id TEXT NOT NULL,
        expires REAL NOT NULL,
        word TEXT NOT NULL,
        speech TEXT,
        UNIQUE (session, id)
    );
    CREATE INDEX IF NOT EXISTS words_in_order ON words (session, place);
    CREATE INDEX IF NOT EXISTS words_by_expiry ON words (expires);
"""


class SqliteStore(Store):
    def __init__(self, path: Path, keep_s: float) -> None:
        self._path, self._keep_s, self._lock = path, keep_s, threading.Lock()
        try:
            path.touch(0o600)
            self._database = sqlite3.connect(
                path, _BUSY_S, isolation_level=None, check_same_thread=False
            )
            (version,) = self._database.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise SignwireError(f"{path} is a version {version} store: upgrade Signwire")
            self._database.executescript(_SCHEMA)
            if version < VERSION:
                self._database.execute(f"PRAGMA user_version = {VERSION}")
            # What is erased is overwritten, and not merely left unlisted in the file.
            self._database.execute("PRAGMA secure_delete = ON")
        except (OSError, sqlite3.Error) as error:
            raise StoreError(f"Cannot open the store {path}: {error}") from error

    def preferences(self, session: str) -> Preferences:
        query = "SELECT name, value FROM choices WHERE session = ? AND expires > ?"
        return preferences_of(dict(self._run(query, session, time.time())))

    def change_preferences(self, session: str, changes: Mapping[str, object]) -> None:
        now = time.time()
        self._run(
            "UPDATE choices SET expires = max(expires, ?) WHERE session = ? AND expires > ?",
            *(now + CHOICES_S, session, now),
        )
        for name, value in changes.items():
            expires = math.inf if name == "vocabulary" else now + CHOICES_S
            row = session, name, to_json(value), expires
            self._run("REPLACE INTO choices VALUES (?, ?, ?, ?)", *row)

    def draft(self, session: str) -> bytes | None:
        query = "SELECT draft FROM drafts WHERE session = ? AND expires > ?"
        return next((draft for (draft,) in self._run(query, session, time.time())), None)

    def set_draft(self, session: str, draft: bytes | None) -> None:
        if draft is None:
            self._run("DELETE FROM drafts WHERE session = ?", session)
        else:
            self._run("REPLACE INTO drafts VALUES (?, ?, ?)", session, draft, time.time() + DRAFT_S)

    def drafting(self) -> list[str]:
        rows = self._run("SELECT session FROM drafts WHERE expires > ?", time.time())
        return [session for (session,) in rows]

    def add(self, word: Word) -> None:
        self._run(
            "INSERT OR IGNORE INTO words (session, id, expires, word) VALUES (?, ?, ?, ?)",
            *(word.session, word.id, time.time() + self._keep_s, to_json(word)),
        )

    def revise(self, word: Word) -> None:
        self._run(
            "UPDATE words SET word = ?, speech = NULL WHERE session = ? AND id = ?",
            *(to_json(word), word.session, word.id),
        )

    def note(self, speech: Speech) -> None:
        self._run(
            "UPDATE words SET speech = ? WHERE session = ? AND id = ?"
            " AND json_extract(word, '$.revision') = ?",
            *(to_json(speech), speech.session, speech.word_id, speech.revision),
        )

    def entry(self, session: str, word_id: str) -> Entry | None:
        return next(iter(self._entries(session, "id = ?", word_id)), None)

    def entries(self, session: str, after: str = "") -> list[Entry]:
        place = "SELECT place FROM words WHERE session = ? AND id = ?"
        return self._entries(session, f"place > coalesce(({place}), 0)", session, after)

    def last_id(self, session: str) -> str:
        rows = self._run(
            "SELECT id FROM words WHERE session = ? ORDER BY place DESC LIMIT 1", session
        )
        return str(rows[0][0]) if rows else ""

    def sessions(self) -> list[str]:
        rows = self._run("SELECT DISTINCT session FROM words WHERE expires > ?", time.time())
        return [session for (session,) in rows]

    def erase(self, session: str) -> None:
        self._run("DELETE FROM words WHERE session = ?", session)
        self.set_draft(session, None)

    def expire(self) -> None:
        for table in ("words", "drafts", "choices"):
            self._run(f"DELETE FROM {table} WHERE expires <= ?", time.time())

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def _entries(self, session: str, condition: str, *values: str) -> list[Entry]:
        rows = self._run(
            "SELECT word, speech FROM words WHERE session = ? AND expires > ?"
            f" AND {condition} ORDER BY place",
            session,
            time.time(),
            *values,
        )
        return [entry_of(*row) for row in rows]

    def _run(self, statement: str, *values: str | bytes | float) -> list[Any]:
        try:
            with self._lock:
                return self._database.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise StoreError(f"Cannot use the store {self._path}: {error}") from error
