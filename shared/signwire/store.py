"""Session state that must outlive a process. It is never on the per-frame path."""

import sqlite3
from pathlib import Path

from signwire.errors import SignwireError

_VERSION = 1


class Store:
    def __init__(self, path: Path) -> None:
        try:
            self._database = sqlite3.connect(path, isolation_level=None)
            (version,) = self._database.execute("PRAGMA user_version").fetchone()
            if version > _VERSION:
                raise SignwireError(f"{path} is a version {version} store: upgrade Signwire")
            self._database.execute("CREATE TABLE IF NOT EXISTS paused (session TEXT PRIMARY KEY)")
            self._database.execute(f"PRAGMA user_version = {_VERSION}")
        except sqlite3.Error as error:
            raise SignwireError(f"Cannot open the store {path}: {error}") from error

    def is_paused(self, session: str) -> bool:
        rows = self._database.execute("SELECT 1 FROM paused WHERE session = ?", [session])
        return rows.fetchone() is not None

    def set_paused(self, session: str, paused: bool) -> None:
        if paused:
            self._database.execute("INSERT OR IGNORE INTO paused VALUES (?)", [session])
        else:
            self._database.execute("DELETE FROM paused WHERE session = ?", [session])

    def close(self) -> None:
        self._database.close()
