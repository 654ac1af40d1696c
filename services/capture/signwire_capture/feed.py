"""One opening of a source, read on a thread of its own so that a hang cannot stop the service."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from itertools import chain

from signwire.arrays import Image
from signwire.errors import SignwireError
from signwire.video.reading import TimedImages

# Long enough for a working source to finish its read. A hung one is left behind.
_CLOSE_TIMEOUT_S = 1.0
# A stream is known by when it began, so a file that goes on after a restart begins this much later.
_RESUMED_S = 0.001
# A file is decoded in bursts, since a decoder that has just run is still in the processor's cache.
_AHEAD_FRAMES, _AHEAD_BYTES = 10, 32 << 20
# The runner's waits are rounded to a millisecond.
_SLACK_S = 0.0005

_Timed = tuple[float, Image]


@dataclass(frozen=True)
class Live:
    """Pictures that come when they come. Each is timed on arrival, and only the newest is kept."""

    images: Iterable[Image]


@dataclass(frozen=True)
class Recorded:
    """Pictures with their times. Each is held until it is due, and none is dropped."""

    frames_from: Callable[[float], TimedImages]  # From that many seconds in, or from earlier.


@dataclass(frozen=True)
class Source:
    name: str  # Fit for a log: it holds no password.
    open: Callable[[], AbstractContextManager[Live | Recorded]]


class Feed:
    """It calls `ring` when there is news. A file that `began` earlier goes on by the clock."""

    def __init__(
        self, source: Source, ring: Callable[[], None] = lambda: None, began: float | None = None
    ) -> None:
        self._ring, self._first_began = ring, began
        self.live = False
        self.began = 0.0  # The Unix time from which the frames' times count.
        self.error: Exception | None = None
        self._changed = threading.Condition()
        self._frames: deque[_Timed] = deque()
        self._start = 0.0  # `began`, on the clock of `perf_counter`.
        self._skipped = 0
        self._opened = self._wanted = self._ended = self._closed = False
        self._thread = threading.Thread(target=self._read, args=[source], name="feed", daemon=True)
        self._thread.start()

    @property
    def exhausted(self) -> bool:
        with self._changed:
            return self._ended and not self._frames

    @property
    def due_in_s(self) -> float:
        """Until the next frame is to be taken. Infinite if there is none, and `ring` will tell."""
        with self._changed:
            if not (self._frames and self._wanted):
                return math.inf
            return self._start + self._frames[0][0] - time.perf_counter()

    def wait_until_open(self, timeout_s: float) -> bool:
        """Whether a first picture came in time. Raises what kept it from coming."""
        with self._changed:
            self._changed.wait_for(lambda: self._opened or self._ended, timeout_s)
            if self.error and not self._opened:
                raise self.error
            return self._opened

    def take(self, timeout_s: float) -> tuple[float, Image, int] | None:
        """The next frame's time and picture, and how many were dropped in its favour."""
        with self._changed:
            if not self._wanted:
                self._wanted = True
                self._changed.notify_all()
            if timeout_s:
                self._changed.wait_for(lambda: self._frames or self._ended, timeout_s)
                if self._frames:
                    self._changed.wait_for(lambda: self._closed, min(self.due_in_s, timeout_s))
            if self.due_in_s > _SLACK_S:
                return None
            taken = *self._frames.popleft(), self._skipped
            self._skipped = 0
            if len(self._frames) <= 1:
                self._changed.notify_all()
            return taken

    def abandon(self) -> None:
        """Tells the thread to let go of the source, and does not wait for it."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def close(self) -> None:
        self.abandon()
        self._thread.join(_CLOSE_TIMEOUT_S)

    def _read(self, source: Source) -> None:
        try:
            with source.open() as video:
                if isinstance(video, Live):
                    self._follow(video)
                    raise SignwireError(f"{source.name} stopped sending video")
                self._play(video)
        except Exception as error:  # noqa: BLE001 - The service's thread reports or raises it.
            self.error = error
        finally:
            with self._changed:
                self._ended = True
                self._announce()

    def _follow(self, video: Live) -> None:
        self.live = True
        self._start_clock(None)
        for image in video.images:
            with self._changed:
                if self._closed:
                    return
                self._skipped += bool(self._frames and self._wanted)
                self._frames = deque([(time.perf_counter() - self._start, image)])
                self._opened = True
                self._announce()

    def _play(self, video: Recorded) -> None:
        began = self._first_began
        with closing(video.frames_from(time.time() - began if began else 0.0)) as decoded:
            frames = chain([next(decoded)], decoded)
            with self._changed:
                self._opened = True
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._closed or self._wanted)
            self._start_clock(began)
            for seconds, image in self._catch_up(frames) if began else frames:
                with self._changed:
                    self._frames.append((seconds, image))
                    if len(self._frames) == 1:
                        self._announce()
                    if len(self._frames) > min(_AHEAD_FRAMES, 1 + _AHEAD_BYTES / image.nbytes):
                        self._changed.wait_for(lambda: self._closed or len(self._frames) <= 1)
                    if self._closed:
                        return

    def _catch_up(self, frames: Iterator[_Timed]) -> Iterator[_Timed]:
        """Leaves out the frames that are past, but never the last, so that the stream can end."""
        for frame in frames:
            if self._closed or self._start + frame[0] >= time.perf_counter():
                break
        yield frame
        yield from frames

    def _announce(self) -> None:
        self._changed.notify_all()
        if self._wanted and not self._closed:
            self._ring()

    def _start_clock(self, began: float | None) -> None:
        now = time.time()
        self.began = began + _RESUMED_S if began else now
        self._start = time.perf_counter() - (now - self.began)
