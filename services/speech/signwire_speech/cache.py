"""Keeps what an online voice has said, so that each word is sent once."""

import hashlib
import logging
import tempfile
from pathlib import Path

log = logging.getLogger(__name__)

# About 3,000 words.
LIMIT_BYTES = 20_000_000


class WordCache:
    """Only its owner can read it, and the words that were used longest ago leave first."""

    def __init__(self, folder: Path, limit_bytes: int = LIMIT_BYTES) -> None:
        self._folder = folder
        self._limit_bytes = limit_bytes
        self._warned = False

    def get(self, text: str) -> bytes | None:
        path = self._path(text)
        try:
            data = path.read_bytes()
            path.touch(0o600)
        except OSError:
            return None
        return data

    def put(self, text: str, data: bytes) -> None:
        try:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as file:
                file.write(data)
            Path(file.name).replace(self._path(text))
            self._trim()
        except OSError as error:
            if not self._warned:
                log.warning("Cannot keep speech in %s: %s", self._folder, error.strerror)
                self._warned = True

    def _path(self, text: str) -> Path:
        return self._folder / f"{hashlib.sha256(text.encode()).hexdigest()}.mp3"

    def _trim(self) -> None:
        files = {path: path.stat() for path in self._folder.iterdir()}
        kept_bytes = 0
        for path in sorted(files, key=lambda path: files[path].st_mtime_ns, reverse=True):
            kept_bytes += files[path].st_size
            if kept_bytes > self._limit_bytes:
                path.unlink(missing_ok=True)
