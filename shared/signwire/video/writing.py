"""Writes frames to a video file, whole or not at all."""

import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import cast

import av
import numpy as np
from av.video.stream import VideoStream

from signwire.arrays import Image
from signwire.errors import SignwireError


@dataclass(frozen=True)
class _Encoding:
    codec: str
    pixel_format: str
    options: dict[str, str]


_H264 = _Encoding("libx264", "yuv420p", {"preset": "veryfast", "crf": "20"})
_VP9 = _Encoding(
    "libvpx-vp9", "yuv420p", {"deadline": "realtime", "cpu-used": "8", "crf": "28", "b": "0"}
)
_ENCODINGS = {".mp4": _H264, ".mov": _H264, ".mkv": _H264, ".webm": _VP9}


def write_video(path: Path, frames: Iterable[Image], fps: float) -> None:
    """The suffix chooses the format. `path` is checked before the first frame is asked for."""
    encoding = _ENCODINGS.get(path.suffix.lower())
    if encoding is None:
        raise SignwireError(f"Cannot write {path}: its name must end in {', '.join(_ENCODINGS)}")
    try:
        if path.exists() and not path.is_file():
            raise SignwireError(f"Cannot write {path}: it is not a file")
        # Beside the file, since a rename is atomic only within one file system.
        with tempfile.TemporaryDirectory(prefix=".signwire-", dir=path.parent) as folder:
            draft = Path(folder, "draft" + path.suffix).absolute()
            _encode(draft, frames, fps, encoding)
            draft.replace(path)
    except (OSError, av.FFmpegError) as error:
        raise SignwireError(f"Cannot write {path}: {error.strerror or error}") from error


def _encode(path: Path, frames: Iterable[Image], fps: float, encoding: _Encoding) -> None:
    images = map(_even_sided, frames)
    first = next(images, None)
    if first is None:
        raise SignwireError("There are no frames to write")
    rate = Fraction(fps).limit_denominator(1001)  # Keeps 30000/1001 exact.
    with av.open(path, "w") as container:
        stream = cast(VideoStream, container.add_stream(encoding.codec, rate, encoding.options))
        stream.cctx.height, stream.cctx.width = first.shape[:2]
        stream.cctx.pix_fmt = encoding.pixel_format
        for image in chain([first], images):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="bgr24")))
        container.mux(stream.encode())


def _even_sided(image: Image) -> Image:
    """yuv420p stores colour for blocks of 2 by 2 pixels, so an odd side gains a line."""
    height, width = image.shape[:2]
    if height % 2 or width % 2:
        return np.pad(image, ((0, height % 2), (0, width % 2), (0, 0)), mode="edge")
    return image
