"""Writes a file whole or not at all, and never over the file that it is made from."""

import os
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import av

from signwire.errors import SignwireError


def check_path(path: Path, suffixes: Collection[str], source: Path | None = None) -> None:
    """Raises unless a file can be made at `path` and `source` would survive it."""
    with write_errors(path):
        # Unlike Path's, this `exists` is false for a source that cannot be a file's name.
        if source and os.path.exists(source) and path.exists() and path.samefile(source):  # noqa: PTH110
            raise SignwireError(f"Cannot write {path}: it is the input. Choose another name")
        if path.suffix.lower() not in suffixes:
            raise SignwireError(f"Cannot write {path}: its name must end in {', '.join(suffixes)}")
        if path.exists() and not path.is_file():
            raise SignwireError(f"Cannot write {path}: it is not a file")
        tempfile.TemporaryFile(dir=path.parent).close()


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A file to write in the place of `path`. It takes that name if the block ends well."""
    # Beside the file, since a rename is atomic only within one file system.
    with (
        write_errors(path),
        tempfile.TemporaryDirectory(prefix=".signwire-", dir=path.parent) as folder,
    ):
        draft = Path(folder, "draft" + path.suffix.lower()).absolute()
        yield draft
        draft.replace(path)


@contextmanager
def write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, av.FFmpegError) as error:
        raise SignwireError(f"Cannot write {path}: {error.strerror or error}") from error
