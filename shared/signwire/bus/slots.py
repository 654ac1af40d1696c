"""Passes a camera's pixels through shared memory, so that its sockets carry only a few bytes.

A slot is a file in the runtime folder: one frame's pixels, then a stamp that no other frame has.
The writer wipes the stamp before it reuses the slot. So a reader that has read the pixels, and then
finds the frame's stamp still there, has read that frame and no other.
"""

import fcntl
import mmap
import os
import secrets
import sys
import tempfile
import time
from collections import deque
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from signwire.messages import Frame

_STAMP_BYTES = 8
# Past this, frames go through the socket.
MOST_BYTES = 256 << 20
# The longest that a writer stays after its last frame, for readers that have yet to open its slot.
_LINGER_S = 0.25


@dataclass
class _Slot:
    path: Path
    memory: mmap.mmap
    filled: float = 0.0


class SlotWriter:
    """A frame stays in its slot for `keep_s` at least. The files' names begin with `stem`."""

    def __init__(self, stem: Path, keep_s: float) -> None:
        self._stem, self._keep_s = stem, keep_s
        self._slots: deque[_Slot] = deque()
        self._usable = _is_memory(stem.parent)
        for left in stem.parent.glob(f"{stem.name}.*"):  # By a writer that was killed.
            left.unlink(missing_ok=True)

    def store(self, frame: Frame, now: float) -> Frame:
        """The frame to send, which is the same one if there is no slot for it."""
        size = frame.pixels.nbytes + _STAMP_BYTES
        slot = self._usable and not frame.jpeg and (self._reuse(size, now) or self._make(size))
        if not slot:
            return frame
        stamp = secrets.token_bytes(_STAMP_BYTES)
        slot.memory[-_STAMP_BYTES:] = bytes(_STAMP_BYTES)
        slot.memory[:-_STAMP_BYTES] = frame.pixels
        slot.memory[-_STAMP_BYTES:] = stamp
        slot.filled = now
        self._slots.append(slot)
        return replace(frame, pixels=memoryview(b""), slot=slot.path.name, stamp=stamp)

    def close(self) -> None:
        if self._slots:
            time.sleep(max(0, self._slots[-1].filled + _LINGER_S - time.monotonic()))
        while self._slots:
            self._slots.pop().path.unlink(missing_ok=True)

    def _reuse(self, size: int, now: float) -> _Slot | None:
        """It also lets go of slots of another size, and of those that only a burst needed."""
        while self._slots and now - self._slots[0].filled > self._keep_s:
            slot = self._slots.popleft()
            spare = self._slots and now - self._slots[0].filled > 1.25 * self._keep_s
            if len(slot.memory) == size and not spare:
                return slot
            slot.path.unlink(missing_ok=True)
        return None

    def _make(self, size: int) -> _Slot | None:
        if sum(len(slot.memory) for slot in self._slots) + size > MOST_BYTES:
            return None
        path = self._stem.with_name(f"{self._stem.name}.{secrets.token_hex(6)}")
        try:
            path.touch(0o600, exist_ok=False)
            with path.open("r+b") as file:
                # Otherwise a full folder would kill this process at the first write.
                os.posix_fallocate(file.fileno(), 0, size)
                return _Slot(path, mmap.mmap(file.fileno(), size))
        except OSError:
            path.unlink(missing_ok=True)
            return None


class SlotReader:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._views: dict[str, memoryview] = {}

    def attach(self, frame: Frame) -> Frame:
        """The frame with its slot as its pixels, uncopied. If that is gone, it is not `intact`."""
        if frame.slot is None:
            return frame
        try:
            return replace(frame, pixels=self._views.get(frame.slot) or self._open(frame.slot))
        except (OSError, ValueError):
            return frame

    def _open(self, name: str) -> memoryview:
        self._views = {old: v for old, v in self._views.items() if (self._folder / old).exists()}
        with (self._folder / name).open("rb") as file:
            self._views[name] = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        return self._views[name]


def _is_memory(folder: Path) -> bool:
    """Whether it is on Linux's tmpfs, whose files alone have seals. No picture may reach a disk."""
    if sys.platform != "linux":
        return False
    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            fcntl.fcntl(file, fcntl.F_GET_SEALS)
    except OSError:
        return False
    return True
