"""Turns what one client sends of its camera into a stream, within the limits."""

import io
import struct
import time
import warnings
from collections.abc import Generator, Iterator
from typing import Annotated, Literal

from msgspec import Meta
from PIL.Image import DecompressionBombError
from PIL.JpegImagePlugin import JpegImageFile

from signwire.errors import SignwireError
from signwire.messages import GUEST_PREFIX, End, Frame, Header, Message, Pixels, Tracked
from signwire_gateway.limits import LIMITS, Allowance

Point = Annotated[list[Pixels], Meta(min_length=2, max_length=3)]

_CLOCK = struct.Struct("<d")
# A client that sends nothing for this long has stopped, and its word is finished.
_LONGEST_GAP_S = 3.0
_LATEST_S = 1e10
_TOO_LARGE = f"The frame is too large: the limit is {LIMITS.frame_side_px} pixels a side"


class Uplink:
    def __init__(self, session: str) -> None:
        self._session = session
        self._allowance = Allowance(LIMITS.frames_per_s)
        self._last: Header | None = None
        self._origin_s = self._heard = 0.0

    def frame(self, data: bytes, now: float) -> Iterator[Message]:
        """`data` is a capture time, then a JPEG. Only the JPEG's header is read here."""
        try:
            (seconds,), jpeg = _CLOCK.unpack_from(data), data[_CLOCK.size :]
            with warnings.catch_warnings(action="ignore"):
                picture = JpegImageFile(io.BytesIO(jpeg))
        except (struct.error, SyntaxError, OSError, ValueError) as error:
            raise SignwireError("A frame must be a float64 time in seconds, then a JPEG") from error
        except DecompressionBombError as error:
            raise SignwireError(_TOO_LARGE) from error
        width, height = picture.size
        if max(width, height) > LIMITS.frame_side_px:
            raise SignwireError(_TOO_LARGE)
        if picture.info.get("progressive"):  # Thousands of passes fit in a small file.
            raise SignwireError("A frame must be a baseline JPEG, and not a progressive one")
        header = yield from self._advance(seconds, now)
        yield Frame(**header, width=width, height=height, pixels=memoryview(jpeg), jpeg=True)

    def landmarks(self, seconds: float, hands: list[list[Point]], now: float) -> Iterator[Message]:
        header = yield from self._advance(seconds, now)
        points = [[(p[0], p[1], p[2] if len(p) > 2 else 0.0) for p in hand] for hand in hands]
        yield Tracked(**header, hands=points)

    def lapse(self, now: float) -> Iterator[Message]:
        if now - self._heard > _LONGEST_GAP_S:
            yield from self.end("silence")

    def end(self, reason: Literal["finished", "lost", "silence"]) -> Iterator[Message]:
        last, self._last = self._last, None
        if last:
            yield End(**last, stage="capture", reason=reason)

    def _advance(self, seconds: float, now: float) -> Generator[Message, None, Header]:
        if not self._session.startswith(GUEST_PREFIX):
            raise SignwireError("To send a camera, make a session with POST /api/sessions")
        self._allowance.spend(now, "frames")
        if not abs(seconds) < _LATEST_S:
            raise SignwireError("A capture time must be a number of seconds")
        if self._last:
            step_s = seconds - self._origin_s - self._last["time"]
            if step_s <= 0:
                raise SignwireError("Capture times must increase")
            if step_s > _LONGEST_GAP_S:
                yield from self.end("silence")
        if self._last is None:
            self._origin_s, stream, seq = seconds, time.time(), 0
        else:
            stream, seq = self._last["stream"], self._last["seq"] + 1
        self._last = Header(
            session=self._session, stream=stream, seq=seq, time=seconds - self._origin_s
        )
        self._heard = now
        return self._last
