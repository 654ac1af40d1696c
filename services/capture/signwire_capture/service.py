"""Reads a camera, a file or a stream. Emits `Frame`, and `End` when a stream is over."""

import logging
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from typing import Literal

from signwire.arrays import Image
from signwire.bus.neighbours import runtime_path
from signwire.errors import SignwireError
from signwire.messages import End, Frame, Header
from signwire.service import Output, Service, Vitals, Wiring
from signwire.settings import Settings
from signwire.video.frames import GRACE_S, tune_for_video
from signwire_capture.bookmark import Bookmark
from signwire_capture.feed import Feed, Source
from signwire_capture.sources import find_source

log = logging.getLogger(__name__)

# How long a wait for a frame keeps the process from its signals.
WAIT_S = 0.1
# A network camera may connect slowly, and then send nothing whole until its next key frame.
OPEN_TIMEOUT_S = 15.0
# Even a camera at one frame a second has missed several by now.
HANG_S = 5.0
# The wait before each reopening doubles from the first to the longest.
FIRST_RETRY_S = 0.5
LONGEST_RETRY_S = 8.0
# A frame outlasts the censor's need of it by this much, for a censor that is itself late.
_SPARE_S = 0.1


class Capture(Service):
    """`tick` waits up to `wait_s` for a frame. The runner waits on `bell` instead."""

    def __init__(
        self, source: Source, session: str, wait_s: float = WAIT_S, bookmark: Bookmark | None = None
    ) -> None:
        super().__init__()
        self.idle_s = WAIT_S
        self._wait_s, self._bookmark = wait_s, bookmark
        self._bell, self._rope = socket.socketpair()
        self._bell.setblocking(False)
        self._rope.setblocking(False)
        self.bell = self._bell.fileno()
        self._source = source
        self._session = session
        self._last: Header | None = None  # Of the open stream's latest frame.
        self._last_at = 0.0
        self._lost = False
        self._retry_at = 0.0
        self._retry_s = FIRST_RETRY_S
        self._feed: Feed | None = Feed(source, self._ring, bookmark.began() if bookmark else None)
        with ExitStack() as stack:
            stack.callback(self.close)
            if not self._feed.wait_until_open(OPEN_TIMEOUT_S):
                raise SignwireError(f"{source.name} gave no picture in {OPEN_TIMEOUT_S:g} s")
            stack.pop_all()

    def tick(self, now: float) -> Iterator[Output]:
        with suppress(BlockingIOError):
            self._bell.recv(4096)
        yield from self._advance(now)
        due_in_s = self._feed.due_in_s if self._feed else WAIT_S
        self.idle_s = 0.0 if self._feed and self._feed.exhausted else min(max(due_in_s, 0), WAIT_S)

    def vitals(self) -> Vitals:
        return Vitals(working=not self._lost)

    def close(self) -> None:
        if self._feed:
            self._feed.close()
        if self._bookmark:
            self._bookmark.remove()
        self._bell.close()
        self._rope.close()

    def _ring(self) -> None:
        with suppress(BlockingIOError):
            self._rope.send(b"!")

    def _advance(self, now: float) -> Iterator[Output]:
        if self._feed is None:
            if self.finished or now < self._retry_at:
                time.sleep(self._wait_s)
                return
            self._feed = Feed(self._source, self._ring)
        feed = self._feed
        if taken := feed.take(self._wait_s):
            seconds, image, skipped = taken
            if skipped:
                self.drops["stale"] += skipped
            if self._bookmark and not feed.live:
                self._bookmark.keep(feed.began)
            yield self._frame(feed.began, seconds, image, now)
        elif feed.exhausted:
            yield from self._after_last_frame(feed, now)
        elif feed.live and self._last and now - self._last_at > HANG_S:
            feed.abandon()
            yield from self._lose(f"{self._source.name} stopped sending video", now)

    def _frame(self, stream: float, seconds: float, image: Image, now: float) -> Frame:
        if self._lost:
            log.warning("%s is back", self._source.name)
            self._lost = False
        if seconds > LONGEST_RETRY_S:  # One that fails as soon as it opens keeps its long wait.
            self._retry_s = FIRST_RETRY_S
        seq = self._last["seq"] + 1 if self._last else 0
        self._last = Header(session=self._session, stream=stream, seq=seq, time=seconds)
        self._last_at = now
        height, width, _ = image.shape
        return Frame(**self._last, width=width, height=height, pixels=image.reshape(-1).data)

    def _after_last_frame(self, feed: Feed, now: float) -> Iterator[End]:
        if isinstance(feed.error, SignwireError) and (feed.live or self._lost):
            yield from self._lose(str(feed.error), now)
        elif feed.error:
            yield from self._end("lost")
            raise feed.error
        else:
            self.finished = True
            yield from self._end("finished")

    def _lose(self, why: str, now: float) -> Iterator[End]:
        if not self._lost:
            log.warning("%s. Trying again until it is back", why)
            self._lost = True
        self._retry_at = now + self._retry_s
        self._retry_s = min(2 * self._retry_s, LONGEST_RETRY_S)
        yield from self._end("lost")

    def _end(self, reason: Literal["finished", "lost"]) -> Iterator[End]:
        last, self._last, self._feed = self._last, None, None
        if last:
            yield End(**last, stage="capture", reason=reason)


def build(settings: Settings) -> Service:
    tune_for_video()
    bookmark = Bookmark(runtime_path(settings, "playing"), settings.source)
    capture = Capture(find_source(settings.source), settings.session, 0.0, bookmark)
    capture.wiring = Wiring(
        edge="capture",
        shares=(Frame, End),
        # So that not one frame of a file is played to nobody.
        awaits=("landmarks", "censor") if settings.video_out else ("landmarks",),
        lends_frames_s=settings.censor_delay / 1000 + GRACE_S + _SPARE_S,
    )
    return capture
