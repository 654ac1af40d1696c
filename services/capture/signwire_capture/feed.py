"""One opening of a source, read on a thread of its own so that a hang cannot stop the service."""

import threading
import time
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
        self._frame: _Timed | None = None
        self._skipped = 0
        self._opened = self._wanted = self._ended = self._closed = False
        self._thread = threading.Thread(target=self._read, args=[source], name="feed", daemon=True)
        self._thread.start()

    @property
    def exhausted(self) -> bool:
        with self._changed:
            return self._ended and self._frame is None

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
            self._changed.wait_for(lambda: self._frame or self._ended, timeout_s)
            if self._frame is None:
                return None
            taken = *self._frame, self._skipped
            self._frame, self._skipped = None, 0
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
        start = self._start_clock(None)
        for image in video.images:
            with self._changed:
                if self._closed:
                    return
                if self._frame and self._wanted:
                    self._skipped += 1
                self._frame, self._opened = (time.perf_counter() - start, image), True
                self._announce()

    def _play(self, video: Recorded) -> None:
        began = self._first_began
        with closing(video.frames_from(time.time() - began if began else 0.0)) as frames:
            first = next(frames)
            with self._changed:
                self._opened = True
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._closed or self._wanted)
            start = self._start_clock(began)
            rest = chain([first], frames)
            for seconds, image in self._catch_up(rest, start) if began else rest:
                with self._changed:
                    early_s = start + seconds - time.perf_counter()
                    if self._changed.wait_for(lambda: self._closed, early_s):
                        return
                    self._frame = seconds, image
                    self._announce()
                    # Decoding the next would keep the service's thread from sending this one.
                    self._changed.wait_for(lambda: self._closed or not self._frame)

    def _catch_up(self, frames: Iterator[_Timed], start: float) -> Iterator[_Timed]:
        """Leaves out the frames that are past, but never the last, so that the stream can end."""
        for frame in frames:
            if self._closed or start + frame[0] >= time.perf_counter():
                break
        yield frame
        yield from frames

    def _announce(self) -> None:
        self._changed.notify_all()
        if self._wanted and not self._closed:
            self._ring()

    def _start_clock(self, began: float | None) -> float:
        now = time.time()
        self.began = began + _RESUMED_S if began else now
        return time.perf_counter() - (now - self.began)
