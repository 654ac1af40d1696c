"""Reads a camera, a file or a stream. Emits `Frame`, and `End` when a stream is over."""

import logging
import time
from collections.abc import Iterator
from typing import Literal

from signwire.arrays import Image
from signwire.errors import SignwireError
from signwire.messages import End, Frame, Header
from signwire.service import Edge, Output, Service, Wiring
from signwire.settings import Settings
from signwire_capture.feed import Feed, Source
from signwire_capture.sources import find_source

log = logging.getLogger(__name__)

# How long `tick` keeps the runner from its signals and heartbeats.
WAIT_S = 0.1
# A network camera may connect slowly, and then send nothing whole until its next key frame.
OPEN_TIMEOUT_S = 15.0
# Even a camera at one frame a second has missed several by now.
HANG_S = 5.0
# The wait before each reopening doubles from the first to the longest.
FIRST_RETRY_S = 0.5
LONGEST_RETRY_S = 8.0


class Capture(Service):
    idle_s = 0.0

    def __init__(self, source: Source, session: str, awaits: tuple[Edge, ...] = ()) -> None:
        super().__init__()
        self.wiring = Wiring(edge="capture", shares=(Frame, End), awaits=awaits)
        self._source = source
        self._session = session
        self._last: Header | None = None  # Of the open stream's latest frame.
        self._last_at = 0.0
        self._lost = False
        self._retry_at = 0.0
        self._retry_s = FIRST_RETRY_S
        self._feed: Feed | None = Feed(source)
        if not self._feed.wait_until_open(OPEN_TIMEOUT_S):
            self._feed.abandon()
            raise SignwireError(f"{source.name} gave no picture in {OPEN_TIMEOUT_S:g} s")

    def tick(self, now: float) -> Iterator[Output]:
        if self._feed is None:
            if self.finished or now < self._retry_at:
                time.sleep(WAIT_S)
                return
            self._feed = Feed(self._source)
        feed = self._feed
        if taken := feed.take(WAIT_S):
            seconds, image, skipped = taken
            if skipped:
                self.drops["stale_frame"] += skipped
            yield self._frame(feed.began, seconds, image, now)
        elif feed.exhausted:
            yield from self._after_last_frame(feed, now)
        elif feed.live and self._last and now - self._last_at > HANG_S:
            feed.abandon()
            yield from self._lose(f"{self._source.name} stopped sending video", now)

    def close(self) -> None:
        if self._feed:
            self._feed.close()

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
    # So that not one frame of a file is played to nobody.
    awaits: tuple[Edge, ...] = ("landmarks", "censor") if settings.video_out else ("landmarks",)
    return Capture(find_source(settings.source), settings.session, awaits)
