"""A folder of recordings, one for each take, so that an interruption loses none."""

import re
import secrets
import tempfile
import time
import zlib
from dataclasses import dataclass
from pathlib import Path

from signwire.collecting.duplicates import novel
from signwire.collecting.recorder import Recorder
from signwire.errors import SignwireError
from signwire.recordings import Take, read_recording, write_recording


@dataclass(frozen=True)
class Kept:
    examples: int
    duplicates: int


class Collection:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def open(self) -> None:
        """Finds out, before anyone has signed, whether takes can be saved."""
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.folder).close()
        except OSError as error:
            raise SignwireError(f"Cannot save takes in {self.folder}: {error.strerror}") from error

    def add(self, recorder: Recorder) -> Kept:
        takes = new = recorder.takes()
        if not recorder.moving:
            own = [take for take in self.takes(recorder.label) if take.signer == recorder.signer]
            new = list(novel(takes, own))
        if new:
            self.open()
            moment = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"
            write_recording(self.folder / f"{_stem(recorder.label)}-{moment}.npz", new)
        return Kept(len(new), len(takes) - len(new))

    def files(self, label: str | None = None) -> list[Path]:
        return sorted(self.folder.glob("*.npz" if label is None else f"{_stem(label)}-*.npz"))

    def takes(self, label: str | None = None) -> list[Take]:
        return [take for path in self.files(label) for take in read_recording(path)]


def _stem(label: str) -> str:
    """Readable, safe on any file system, and unlike any other label's."""
    words = "_".join(re.findall("[a-z0-9]+", label)) or "sign"
    return f"{words}-{zlib.crc32(label.encode()):08x}"
