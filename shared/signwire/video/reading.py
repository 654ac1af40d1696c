"""Decodes video into upright pictures with their real times."""

import math
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import cast

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from av.video.reformatter import Interpolation, VideoReformatter

from signwire.arrays import Image
from signwire.errors import SignwireError
from signwire.messages import MAX_SIDE_PX
from signwire.video.files import (
    MOTION_JPEG_SUFFIXES,
    check_file,
    check_length,
    check_sides,
    too_large,
)

TimedImages = Generator[tuple[float, Image], None, None]
Progress = Callable[[float], object]
"""Is told how much of a job is done, from 0 to 1."""
_Placed = tuple[av.VideoFrame, int]  # With how many bytes of the file have been read.

# For `av.open`, which decodes the first frames. With it, FFmpeg makes no room for a huge one.
SIZE_LIMIT = {"max_pixels": str(MAX_SIDE_PX**2)}

# FFmpeg will draw a text file as a film of a terminal.
_TEXT_CODECS = {"ansi", "bintext", "idf", "xbin"}
# For video that states neither times nor a rate. It is FFmpeg's own guess.
_DEFAULT_FPS = 25
# Parts two frames that carry the same time. It is the finest step that Matroska stores.
_LEAST_STEP_S = 0.001
# Decoding and tracking each run faster while the processor's cache is their own. Taking turns
# this seldom saves a twentieth of the whole, and holds 25 MB.
_BURST_FRAMES, _BURST_PIXELS = 32, 2**24
_PRECISE = Interpolation.BILINEAR | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT


@dataclass(frozen=True)
class Decoded:
    time: float
    image: Image
    origin_s: float  # What the file's own clock adds to `time`.
    frame: av.VideoFrame
    width: int  # In square pixels, before it is turned upright.
    matrix: list[int]
    offset_bytes: int  # How far the file has been read.

    def precise_image(self, reformatter: VideoReformatter) -> Image:
        """`image` is converted at twice this speed, and can be 2 levels of 255 too dark."""
        frame = reformatter.reformat(
            self.frame, self.width, format="bgr24", interpolation=_PRECISE, threads=1
        )
        return _upright(frame.to_ndarray().astype(np.uint8, copy=False), self.matrix)

    def upright_yuv(self, converted: av.VideoFrame) -> av.VideoFrame:
        """`converted` is `frame` in yuv420p. The result has its pixels, and none of its tags."""
        planes = (
            np.asarray(plane, np.uint8).reshape(plane.height, -1)[:, : plane.width]
            for plane in converted.planes
        )
        pixels = np.concatenate([_upright(plane, self.matrix) for plane in planes], axis=None)
        return av.VideoFrame.from_numpy_buffer(pixels.reshape(-1, self.image.shape[1]), "yuv420p")


def read_video(path: Path) -> TimedImages:
    """Each frame of a file, with its time in seconds. Times start at 0 and always increase."""
    with open_video(path) as container:
        yield from decode_video(container, str(path))


def scan_video(path: Path, progress: Progress | None = None, threads: int = 1) -> TimedImages:
    """`read_video` for a job that wants the whole file soon, and no frame at any given time.

    More `threads` decode ahead of the caller, which is sooner done but costs more CPU.
    """
    with (
        open_video(path) as container,
        closing(decode_frames(container, str(path), threads=threads, bursts=True)) as frames,
    ):
        size_bytes = path.stat().st_size
        for decoded in frames:
            if progress:
                progress(min(decoded.offset_bytes / size_bytes, 1))
            yield decoded.time, decoded.image


def check_video(path: Path) -> float | None:
    """Raises unless the file is whole and starts to play. Gives its seconds, if it states them."""
    with open_video(path) as container, closing(decode_video(container, str(path))) as frames:
        next(frames)
        return container.duration / av.time_base if container.duration else None


def decode_video(container: InputContainer, name: str, *, live: bool = False) -> TimedImages:
    """`read_video` for an open container. Live video carries on past a damaged frame."""
    with closing(decode_frames(container, name, live=live)) as frames:
        for decoded in frames:
            yield decoded.time, decoded.image


def decode_frames(
    container: InputContainer,
    name: str,
    *,
    live: bool = False,
    threads: int = 1,
    bursts: bool = False,
) -> Generator[Decoded, None, None]:
    stream = video_stream(container, name)
    step_s = 1 / float(frame_rate(stream))
    reformatter = VideoReformatter()
    time, origin, matrix = -step_s, None, None
    frames = _frames(stream, name, live, threads)
    for frame, offset_bytes in _in_bursts(frames) if bursts else frames:
        if matrix is None:
            matrix = _display_matrix(frame)
        clock_s = _clock_s(frame, stream)
        if clock_s is None:
            time += step_s
        elif origin is None or clock_s - origin < time:  # The clock starts, or starts again.
            time += step_s
            origin = clock_s - time
        else:
            time = max(clock_s - origin, time + _LEAST_STEP_S)
        width = round(frame.width * float(stream.sample_aspect_ratio or 1)) or 1
        check_sides(name, max(width, frame.width), frame.height)
        # One reformatter on one thread costs less CPU than `to_ndarray` or OpenCV's conversion.
        image = reformatter.reformat(frame, width, format="bgr24", threads=1).to_ndarray()
        upright = _upright(image.astype(np.uint8, copy=False), matrix)
        yield Decoded(time, upright, origin or 0, frame, width, matrix, offset_bytes)


def frame_rate(stream: av.VideoStream) -> Fraction:
    rate = stream.guessed_rate
    return Fraction(rate.numerator, rate.denominator) if rate else Fraction(_DEFAULT_FPS)


@contextmanager
def open_video(path: Path) -> Iterator[InputContainer]:
    check_file(path)
    try:
        # The whitelist keeps a playlist from sending FFmpeg to the network.
        container = av.open(path, options={"protocol_whitelist": "file", **SIZE_LIMIT})
    except av.FFmpegError as error:
        raise SignwireError(f"{path} is not a video, or is truncated") from error
    with container:
        still = container.format.name == "image2" or container.format.name.endswith("_pipe")
        if still and path.suffix.lower() not in MOTION_JPEG_SUFFIXES:
            raise SignwireError(f"{path} is a still picture, not a video")
        ends = (
            entry.pos + entry.size
            for stream in container.streams
            for entry in stream.index_entries[-1:]
        )
        check_length(str(path), path.stat().st_size, max(ends, default=0))
        yield container


def video_stream(container: InputContainer, name: str) -> av.VideoStream:
    # An animated AVIF has a still before its frames.
    for stream in sorted(container.streams.video, key=lambda stream: stream.frames == 1):
        codec = stream.codec_context
        if codec is None or codec.name in _TEXT_CODECS:
            continue
        if Disposition.attached_pic not in stream.disposition:
            check_sides(name, codec.width, codec.height)
            return stream
    raise SignwireError(f"{name} has no video in it")


def _frames(stream: av.VideoStream, name: str, live: bool, threads: int) -> Iterator[_Placed]:
    container, codec = cast(InputContainer, stream.container), stream.cctx
    codec.options, codec.thread_count, codec.thread_type = dict(SIZE_LIMIT), threads, "AUTO"
    count = offset_bytes = 0
    last_sent = last_shown = -math.inf
    try:
        for packet in container.demux(stream):
            try:
                frames = packet.decode()
            except av.FFmpegError as error:
                _check_refused_size(stream, name, error)
                # A recording of a broadcast can start between key frames.
                if isinstance(error, av.InvalidDataError) and (live or not count):
                    continue
                raise
            count += len(frames)
            offset_bytes = max(offset_bytes, packet.pos or 0)
            if packet.pts is not None and not packet.is_discard:
                last_sent = max(last_sent, packet.pts)
            for frame in frames:
                last_shown = max(last_shown, frame.pts or 0)
                yield frame, offset_bytes
    except av.FFmpegError as error:
        if live or isinstance(error, av.ExitError):  # Which is how a time-out shows.
            raise SignwireError(f"{name} stopped sending video") from error
        if isinstance(error, av.InvalidDataError):
            raise SignwireError(f"{name} is truncated or damaged after frame {count}") from error
        raise SignwireError(f"Cannot read {name}: {error.strerror}") from error
    if not count:
        raise SignwireError(f"{name} has no frame that can be decoded")
    if threads > 1 and last_shown < last_sent:
        # PyAV drops an error in the frames that the threads still held. One thread will meet it.
        with open_video(Path(container.name)) as again:
            deque(_frames(video_stream(again, name), name, live, 1), maxlen=0)


def _in_bursts(frames: Iterator[_Placed]) -> Iterator[_Placed]:
    burst, pixels = [], 0
    for placed in frames:
        burst.append(placed)
        pixels += placed[0].width * placed[0].height
        if pixels >= _BURST_PIXELS or len(burst) == _BURST_FRAMES:
            yield from burst
            burst, pixels = [], 0
    yield from burst


def _check_refused_size(stream: av.VideoStream, name: str, error: av.FFmpegError) -> None:
    """A decoder that meets `SIZE_LIMIT` either keeps the size that it refused, or clears it."""
    check_sides(name, stream.cctx.width, stream.cctx.height)
    if isinstance(error, av.ArgumentError) and not stream.cctx.width:
        raise too_large(name) from error


def _clock_s(frame: av.VideoFrame, stream: av.VideoStream) -> float | None:
    if stream.container.format.name != "avi":
        return frame.time
    # AVI stores only when to decode. FFmpeg's guesses of when to show are out of order.
    return None if frame.dts is None else float(frame.dts * stream.time_base)


def _display_matrix(frame: av.VideoFrame) -> list[int]:
    """The rotation tag as (a, b, c, d): the pixel at (x, y) is shown at (ax + cy, bx + dy)."""
    tag = frame.side_data.get("DISPLAYMATRIX")
    if tag is None:
        return [1, 0, 0, 1]
    return [int(value) for value in np.frombuffer(bytes(tag), np.int32)[[0, 1, 3, 4]]]


def _upright(image: Image, matrix: list[int]) -> Image:
    a, b, c, d = matrix
    turned: cv2.typing.MatLike = image
    if abs(b) > abs(a):
        turned, a, d = cv2.transpose(turned), c, b
    if a < 0:
        turned = cv2.flip(turned, 1)
    if d < 0:
        turned = cv2.flip(turned, 0)
    return np.ascontiguousarray(turned, np.uint8)
