"""Finds the main picture in a JPEG file. Phones append others, and whole videos, after it."""

import re

# In coded pixels, 0xFF is followed only by 0 or a restart code.
_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd9-\xfe]")
_END = b"\xff\xd9"
_PICTURE_START, _VIDEO_START = b"\xff\xd8\xff", b"ftyp"
_PICTURE_INDEX = re.compile(rb"\xff\xe2..MPF\0", re.DOTALL)


def main_picture(data: bytes) -> bytes:
    """The same bytes, less any appended picture or video."""
    kept, copied, position = [], 0, 0
    while (marker := _MARKER.search(data, position)) and marker[0] != _END:
        position = marker.end() + int.from_bytes(data[marker.end() : marker.end() + 2])
        if _PICTURE_INDEX.match(data, marker.start()):
            kept.append(data[copied : marker.start()])
            copied = position
    rest = data[marker.end() :] if marker else b""
    if _PICTURE_START not in rest and _VIDEO_START not in rest:
        return data
    return b"".join([*kept, data[copied : -len(rest)]])
