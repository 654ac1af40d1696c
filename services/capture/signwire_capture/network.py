"""RTSP and HTTP video, through FFmpeg."""

import errno
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from urllib.parse import urlsplit

import av
import certifi
from av.container import InputContainer

from signwire.errors import SignwireError
from signwire.video.reading import SIZE_LIMIT, TimedImages, decode_video
from signwire_capture.feed import Live, Recorded, Source

# Longer than a stumble on Wi-Fi, and short enough that a dead camera is soon tried again.
TIMEOUT_S = 5.0
# FFmpeg would study a stream for 5 s before it gave the first frame.
_PROBE_US = 200_000
_CHUNK_BYTES = 1 << 16
_SCHEMES = ("rtsp", "rtsps", "http", "https")


def is_url(source: str) -> bool:
    return "://" in source


def network_source(url: str) -> Source:
    try:
        parts = urlsplit(url)
        valid = parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise SignwireError("The source's URL has no valid host and port")
    if parts.scheme not in _SCHEMES:
        raise SignwireError(f"The source's URL must start with one of {', '.join(_SCHEMES)}")
    # Cameras take passwords in the path and the query too. One with a bare slash spills into them.
    spilled = url.count("@") > parts.netloc.count("@")
    name = "The stream" if spilled else f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    return Source(name, partial(_open, parts.scheme + url[len(parts.scheme) :], name))


@contextmanager
def _open(url: str, name: str) -> Iterator[Live | Recorded]:
    with _connect(url, name) as container:
        kind = container.format.name
        if kind in ("hls", "dash"):
            raise SignwireError(f"{name} is a playlist. Give an RTSP, MJPEG or video file's URL")
        if kind in ("rtsp", "mpjpeg") or not (container.duration or (container.size or 0) > 0):
            yield Live(image for _, image in decode_video(container, name, live=True))
        else:
            yield Recorded(lambda _: _file_frames(container, url, name))


def _file_frames(container: InputContainer, url: str, name: str) -> TimedImages:
    frames = decode_video(container, name)
    try:
        first = next(frames)
    except SignwireError:
        if "mp4" not in container.format.name:
            raise
        # An MP4 with its index last cannot be played from a server that cannot seek.
        with _download(url, name) as copy:
            yield from decode_video(copy, name)
    else:
        yield first
        yield from frames


@contextmanager
def _download(url: str, name: str) -> Iterator[InputContainer]:
    import requests

    with tempfile.TemporaryFile() as file:
        try:
            with requests.get(url, stream=True, timeout=TIMEOUT_S) as reply:
                file.writelines(reply.iter_content(_CHUNK_BYTES))
            file.seek(0)
            container = av.open(file, "r", "mp4", options=dict(SIZE_LIMIT))
        except (OSError, av.FFmpegError):
            raise SignwireError(f"Cannot download {name}") from None
        with container:
            yield container


def _connect(url: str, name: str) -> InputContainer:
    options = {
        **SIZE_LIMIT,
        "analyzeduration": str(_PROBE_US),
        "rtsp_transport": "tcp",  # UDP loses parts of frames, and listens on every interface.
        "tls_verify": "1",
        "ca_file": os.getenv("REQUESTS_CA_BUNDLE") or certifi.where(),
    }
    started = time.monotonic()
    try:
        return av.open(url, options=options, timeout=TIMEOUT_S)
    except av.FFmpegError as error:
        # The error's own text holds the whole URL.
        raise SignwireError(
            f"Cannot open {name}: {_reason(error, time.monotonic() - started)}"
        ) from None


def _reason(error: av.FFmpegError, waited_s: float) -> str:
    if waited_s >= TIMEOUT_S:  # RTSP reports a time-out as invalid data.
        return f"no answer in {TIMEOUT_S:g} s"
    if isinstance(error, av.InvalidDataError):
        return "what it sends is not video"
    if error.errno == errno.EIO:
        return "its name is unknown, its certificate is not trusted, or it hung up"
    return str(error.strerror)
