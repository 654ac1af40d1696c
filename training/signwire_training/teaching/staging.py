"""Puts a new pack in its place whole or not at all, and over nothing but an older pack."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import msgspec

from signwire.errors import SignwireError
from signwire.packs.manifest import CARD, MANIFEST, VERSION, Manifest

CURVES, CONFUSION = "curves.png", "confusion.png"
_LEFT_BY_FILE_BROWSERS = {".DS_Store", "Thumbs.db", "desktop.ini"}


def check_destination(folder: Path) -> None:
    try:
        if not folder.exists():
            return
        names = {path.name for path in folder.iterdir()} - _LEFT_BY_FILE_BROWSERS
        if names:
            older = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest)
            if older.version > VERSION:
                raise SignwireError(f"{folder} is a newer Signwire's pack: choose another folder")
            if others := sorted(names - {*older.files, MANIFEST, CARD, CURVES, CONFUSION}):
                raise SignwireError(
                    f"{folder} holds {others[0]}, which is no part of a pack and would be lost: "
                    "move it, or choose another folder"
                )
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise SignwireError(f"{folder} exists and is not a pack: choose another folder") from error


@contextlib.contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """An empty folder, which takes the place of `folder` if the block ends well."""
    check_destination(folder)
    place = folder.resolve()
    try:
        place.parent.mkdir(parents=True, exist_ok=True)
        workshop = Path(tempfile.mkdtemp(prefix=f".{place.name}-", dir=place.parent))
        new, old = workshop / "new", workshop / "old"
        try:
            new.mkdir()
            yield new
            check_destination(folder)
            if place.exists():
                place.rename(old)
            new.rename(place)
        finally:
            if old.exists() and not place.exists():
                old.rename(place)
            shutil.rmtree(workshop)
    except OSError as error:
        raise SignwireError(f"Cannot write {folder}: {error.strerror}") from error
