"""Session state that must outlive a process. It is never on the per-frame path."""

import sqlite3
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from signwire.errors import SignwireError
from signwire.messages import Speech, State, Word
from signwire.settings import Settings

_VERSION = 1
_BUSY_S = 1.0
_SCHEMA = f"""
    CREATE TABLE IF NOT EXISTS preferences (session TEXT PRIMARY KEY, body TEXT NOT NULL);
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
    PRAGMA user_version = {_VERSION};
"""


class StoreError(SignwireError):
    """The store cannot be reached or written just now."""


class Preferences(Struct, kw_only=True, frozen=True):
    """What a session's user has chosen. It never expires."""

    paused: bool = False
    confirm: bool = False
    alphabet: str | None = None
    vocabulary: str = ""

    def state(self, session: str, live: bool) -> State:
        return State(
            session=session,
            paused=self.paused,
            confirm=self.confirm,
            alphabet=self.alphabet,
            live=live,
        )


class Entry(Struct, frozen=True):
    """A word as it now stands, and how its last speaking went."""

    word: Word
    speech: Speech | None


class Store:
    def __init__(self, path: Path, keep_s: float, clock: Callable[[], float] = time.time) -> None:
        self._path, self._keep_s, self._clock = path, keep_s, clock
        try:
            path.touch(0o600)
            self._database = sqlite3.connect(
                path, _BUSY_S, isolation_level=None, check_same_thread=False
            )
            (version,) = self._database.execute("PRAGMA user_version").fetchone()
            if version > _VERSION:
                raise SignwireError(f"{path} is a version {version} store: upgrade Signwire")
            if version < _VERSION:
                self._database.executescript(f"BEGIN IMMEDIATE; {_SCHEMA} COMMIT;")
            # What is erased is overwritten, and not merely left unlisted in the file.
            self._database.execute("PRAGMA secure_delete = ON")
        except (OSError, sqlite3.Error) as error:
            raise StoreError(f"Cannot open the store {path}: {error}") from error

    def preferences(self, session: str) -> Preferences:
        rows = self._run("SELECT body FROM preferences WHERE session = ?", session)
        return msgspec.json.decode(rows[0][0], type=Preferences) if rows else Preferences()

    def set_preferences(self, session: str, preferences: Preferences) -> None:
        self._run("REPLACE INTO preferences VALUES (?, ?)", session, _json(preferences))

    def add(self, word: Word) -> None:
        """A word that is already there stays as it is."""
        self._run(
            "INSERT OR IGNORE INTO words (session, id, expires, word) VALUES (?, ?, ?, ?)",
            *(word.session, word.id, self._clock() + self._keep_s, _json(word)),
        )

    def revise(self, word: Word) -> None:
        self._run(
            "UPDATE words SET word = ?, speech = NULL WHERE session = ? AND id = ?",
            *(_json(word), word.session, word.id),
        )

    def note(self, speech: Speech) -> None:
        """It is kept only if its word has not been revised since."""
        self._run(
            "UPDATE words SET speech = ? WHERE session = ? AND id = ?"
            " AND json_extract(word, '$.revision') = ?",
            *(_json(speech), speech.session, speech.word_id, speech.revision),
        )

    def entry(self, session: str, word_id: str) -> Entry | None:
        return next(iter(self._entries(session, "id = ?", word_id)), None)

    def entries(self, session: str, after: str = "") -> list[Entry]:
        """In order, deleted words too. If `after` is no stored word's id, all are later than it."""
        place = "SELECT place FROM words WHERE session = ? AND id = ?"
        return self._entries(session, f"place > coalesce(({place}), 0)", session, after)

    def last_id(self, session: str) -> str:
        rows = self._run(
            "SELECT id FROM words WHERE session = ? ORDER BY place DESC LIMIT 1", session
        )
        return str(rows[0][0]) if rows else ""

    def sessions(self) -> list[str]:
        """Those that have a transcript."""
        rows = self._run("SELECT DISTINCT session FROM words WHERE expires > ?", self._clock())
        return [session for (session,) in rows]

    def erase(self, session: str) -> None:
        self._run("DELETE FROM words WHERE session = ?", session)

    def expire(self) -> None:
        self._run("DELETE FROM words WHERE expires <= ?", self._clock())

    def close(self) -> None:
        self._database.close()

    def _entries(self, session: str, condition: str, *values: str) -> list[Entry]:
        rows = self._run(
            "SELECT word, speech FROM words WHERE session = ? AND expires > ?"
            f" AND {condition} ORDER BY place",
            session,
            self._clock(),
            *values,
        )
        decode = msgspec.json.decode
        return [
            Entry(decode(word, type=Word), decode(speech, type=Speech) if speech else None)
            for word, speech in rows
        ]

    def _run(self, statement: str, *values: str | float) -> list[Any]:
        try:
            return self._database.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise StoreError(f"Cannot use the store {self._path}: {error}") from error


def open_store(settings: Settings) -> Store:
    return Store(settings.data_folder() / "sessions.db", settings.keep_hours * 3600)


def _json(value: Struct) -> str:
    return msgspec.json.encode(value).decode()
