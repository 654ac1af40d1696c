"""Decodes video into upright pictures with their real times."""

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from av.video.reformatter import VideoReformatter

from signwire.arrays import Image
from signwire.errors import SignwireError
from signwire.video.files import check_file, check_length, check_sides

TimedImages = Generator[tuple[float, Image], None, None]

# FFmpeg will draw a text file as a film of a terminal.
_TEXT_CODECS = {"ansi", "bintext", "idf", "xbin"}
# Only its name tells a run of JPEGs from one.
_MOTION_JPEG_SUFFIXES = {".mjpeg", ".mjpg"}
# For video that states neither times nor a rate. It is FFmpeg's own guess.
_DEFAULT_FPS = 25
# Parts two frames that carry the same time. It is the finest step that Matroska stores.
_LEAST_STEP_S = 0.001


def read_video(path: Path) -> TimedImages:
    """Each frame of a file, with its time in seconds. Times start at 0 and always increase."""
    with _open_file(path) as container:
        yield from decode_video(container, str(path))


def check_video(path: Path) -> float | None:
    """Raises unless the file is whole and starts to play. Gives its seconds, if it states them."""
    with _open_file(path) as container, closing(decode_video(container, str(path))) as frames:
        next(frames)
        return container.duration / av.time_base if container.duration else None


def decode_video(container: InputContainer, name: str, *, live: bool = False) -> TimedImages:
    """`read_video` for an open container. Live video carries on past a damaged frame."""
    stream = _video_stream(container, name)
    step_s = 1 / float(stream.guessed_rate or _DEFAULT_FPS)
    reformatter = VideoReformatter()
    time, origin, matrix = -step_s, None, None
    for frame in _frames(container, stream, name, live):
        if matrix is None:
            matrix = _display_matrix(frame)
        if frame.time is None:
            time += step_s
        elif origin is None or frame.time - origin < time:  # The clock starts, or starts again.
            time += step_s
            origin = frame.time - time
        else:
            time = max(frame.time - origin, time + _LEAST_STEP_S)
        width = round(frame.width * float(stream.sample_aspect_ratio or 1)) or 1
        check_sides(name, width, frame.height)
        # One reformatter on one thread costs less CPU than `to_ndarray` or OpenCV's conversion.
        image = reformatter.reformat(frame, width, format="bgr24", threads=1).to_ndarray()
        yield time, _upright(image.astype(np.uint8, copy=False), matrix)


@contextmanager
def _open_file(path: Path) -> Iterator[InputContainer]:
    check_file(path)
    try:
        # The whitelist keeps a playlist from sending FFmpeg to the network.
        container = av.open(path, options={"protocol_whitelist": "file"})
    except av.FFmpegError as error:
        raise SignwireError(f"{path} is not a video, or is truncated") from error
    with container:
        still = container.format.name == "image2" or container.format.name.endswith("_pipe")
        if still and path.suffix.lower() not in _MOTION_JPEG_SUFFIXES:
            raise SignwireError(f"{path} is a still picture, not a video")
        ends = (
            entry.pos + entry.size
            for stream in container.streams
            for entry in stream.index_entries[-1:]
        )
        check_length(str(path), path.stat().st_size, max(ends, default=0))
        yield container


def _video_stream(container: InputContainer, name: str) -> av.VideoStream:
    for stream in container.streams.video:
        codec = stream.codec_context
        if codec is None or codec.name in _TEXT_CODECS:
            continue
        if Disposition.attached_pic not in stream.disposition:
            check_sides(name, codec.width, codec.height)
            codec.thread_count = 1  # More threads add CPU, and delay to live video.
            return stream
    raise SignwireError(f"{name} has no video in it")


def _frames(
    container: InputContainer, stream: av.VideoStream, name: str, live: bool
) -> Iterator[av.VideoFrame]:
    count = 0
    try:
        for packet in container.demux(stream):
            try:
                frames = packet.decode()
            except av.InvalidDataError:
                if live or not count:  # A recording of a broadcast can start between key frames.
                    continue
                raise
            count += len(frames)
            yield from frames
    except av.FFmpegError as error:
        if live or isinstance(error, av.ExitError):  # Which is how a time-out shows.
            raise SignwireError(f"{name} stopped sending video") from error
        if isinstance(error, av.InvalidDataError):
            raise SignwireError(f"{name} is truncated or damaged after frame {count}") from error
        raise SignwireError(f"Cannot read {name}: {error.strerror}") from error
    if not count:
        raise SignwireError(f"{name} has no frame that can be decoded")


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
