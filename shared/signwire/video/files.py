"""What can be told about a video or picture before any of it is decoded."""

import stat
from pathlib import Path
from typing import BinaryIO

from signwire.errors import SignwireError
from signwire.messages import MAX_SIDE_PX

# Only its name tells a run of JPEGs from one.
MOTION_JPEG_SUFFIXES = {".mjpeg", ".mjpg"}
_MATROSKA_HEADER = bytes.fromhex("1a45dfa3")
_MATROSKA_HEADER_MAX_BYTES = 1024  # Real ones are about 40.
_MATROSKA_SEGMENT = bytes.fromhex("18538067")
# What a writer that cannot seek back leaves in the place of an AVI's length.
_RIFF_UNKNOWN_BYTES = 2**32 - 1


def check_file(path: Path) -> None:
    """Refuses what is missing, unreadable, empty or shorter than its own header says."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a device or pipe"
            raise SignwireError(f"{path} is {kind}, not a file")
        with path.open("rb") as file:
            declared_bytes = _declared_bytes(file)
    except OSError as error:
        raise SignwireError(f"Cannot read {path}: {error.strerror}") from error
    if status.st_size == 0:
        raise SignwireError(f"{path} is empty")
    check_length(str(path), status.st_size, declared_bytes)


def check_length(name: str, actual_bytes: int, declared_bytes: int) -> None:
    if actual_bytes < declared_bytes:
        raise SignwireError(f"{name} is truncated: it has {actual_bytes} of {declared_bytes} bytes")


def check_sides(name: str, width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE_PX:
        raise too_large(name, f"{width}x{height}, and ")


def too_large(name: str, size: str = "") -> SignwireError:
    return SignwireError(f"{name} is too large: {size}the limit is {MAX_SIDE_PX} pixels a side")


def _declared_bytes(file: BinaryIO) -> int:
    """The length in an AVI, MKV or WebM header, or 0. FFmpeg reads a cut one without complaint."""
    magic = file.read(4)
    if magic == b"RIFF":
        length = int.from_bytes(file.read(4), "little")
        return 0 if length == _RIFF_UNKNOWN_BYTES else file.tell() + length
    if magic == _MATROSKA_HEADER:
        file.read(min(_element_bytes(file), _MATROSKA_HEADER_MAX_BYTES))
        if file.read(4) == _MATROSKA_SEGMENT:
            return _element_bytes(file) + file.tell()
    return 0


def _element_bytes(file: BinaryIO) -> int:
    """Reads an EBML length, whose leading zeros give its width. A live recording's counts as 0."""
    first = file.read(1)
    width = 9 - int.from_bytes(first).bit_length()
    unknown = (1 << 7 * width) - 1
    length = int.from_bytes(first + file.read(width - 1)) & unknown
    return 0 if length == unknown else length
