"""Records live video to a file that stays playable if the process dies."""

import logging
import os
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
from av.container import OutputContainer

from signwire.arrays import Image
from signwire.errors import SignwireError
from signwire.video.drafts import check_path, write_errors
from signwire.video.encoding import Encoding, VideoTrack

log = logging.getLogger(__name__)

# The encoder holds no frame back, and a key frame every 60 lets a player seek.
_H264 = Encoding(
    "libx264",
    {"preset": "ultrafast", "tune": "zerolatency", "crf": "23", "g": "60", "threads": "1"},
)
_TICKS_PER_S = 1000
_NOMINAL_FPS = 30  # A hint to players, and the last frame's length. Each frame has its own time.
_FLUSH_MS = 500  # The most video that a crash loses.
# Written in fragments, which become an ordinary MP4 on closing.
_MP4 = {"movflags": "hybrid_fragmented+empty_moov", "frag_duration": str(_FLUSH_MS * 1000)}
_CONTAINERS = {
    **dict.fromkeys((".mp4", ".mov", ".m4v"), _MP4),
    ".mkv": {"cluster_time_limit": str(_FLUSH_MS)},
}


def check_video_file(path: Path, source: str) -> None:
    check_path(path, _CONTAINERS, Path(source))
    if os.path.lexists(path):
        raise SignwireError(f"{path} exists already. Move it, or give --video-out another name")


class VideoFile:
    def __init__(self, path: Path) -> None:
        check_path(path, _CONTAINERS)
        self._path = path
        self._container: OutputContainer | None = None
        self._track: VideoTrack | None = None
        self._began = 0.0

    def write(self, image: Image, time: float) -> None:
        try:
            with write_errors(self._path):
                if self._track is None:
                    self._track, self._began = self._start(image), time
                start = round((time - self._began) * _TICKS_PER_S)
                self._track.write(image, start, _TICKS_PER_S // _NOMINAL_FPS)
        except SignwireError:
            with suppress(SignwireError):  # The same fault again.
                self.close()
            raise

    def close(self) -> None:
        container, track = self._container, self._track
        self._container = self._track = None
        if container:
            with write_errors(self._path), container:
                if track:
                    track.finish()

    def _start(self, first: Image) -> VideoTrack:
        self._path = _claim(self._path)
        options = {"flush_packets": "1", **_CONTAINERS[self._path.suffix.lower()]}
        self._container = av.open(self._path.absolute(), "w", container_options=options)
        fps, tick_s = Fraction(_NOMINAL_FPS), Fraction(1, _TICKS_PER_S)
        return VideoTrack(self._container, _H264, first, fps, tick_s)


def _claim(wanted: Path) -> Path:
    """Makes a new file. One that is there already is the recording from before a restart."""
    path, number = wanted, 1
    while True:
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            number += 1
            path = wanted.with_stem(f"{wanted.stem}-{number}")
            continue
        if path != wanted:
            log.warning("%s exists already, so the recording goes on in %s", wanted, path)
        return path
