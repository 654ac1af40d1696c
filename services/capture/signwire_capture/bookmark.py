"""A note of when a file began to play, so that a capture that was killed does not replay it."""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path

import msgspec

# An older note was left by another run, and not by a capture that has just been restarted.
FRESH_S = 60.0
_TOUCH_EVERY_S = 5.0


class _Note(msgspec.Struct):
    source: str  # A digest, since a URL may hold a password.
    began: float
    version: int = 1


class Bookmark:
    def __init__(self, path: Path, source: str) -> None:
        self._path, self._touched = path, 0.0
        self._source = hashlib.sha256(os.fsencode(source)).hexdigest()

    def began(self) -> float | None:
        """The Unix time at which this source began to play, if it was cut short."""
        with suppress(OSError, msgspec.DecodeError):
            note = msgspec.json.decode(self._path.read_bytes(), type=_Note)
            if note.source == self._source and time.time() - self._path.stat().st_mtime < FRESH_S:
                return note.began
        return None

    def keep(self, began: float) -> None:
        if (now := time.time()) - self._touched > _TOUCH_EVERY_S:
            self._touched, draft = now, self._path.with_suffix(".partial")
            with suppress(OSError):  # A full folder is no reason to stop the video.
                draft.write_bytes(msgspec.json.encode(_Note(self._source, began)))
                draft.replace(self._path)

    def remove(self) -> None:
        self._path.unlink(missing_ok=True)
