"""Encodes timed pictures as a container's video track."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Self, cast

import av
import numpy as np
import PIL.Image
from av.container import OutputContainer
from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter

from signwire.arrays import Image
from signwire.video.fitting import even_size, fitted
from signwire.video.palettes import in_palette
from signwire.video.reading import Decoded


@dataclass(frozen=True)
class Encoding:
    codec: str
    options: dict[str, str]
    pixel_format: str = "yuv420p"


# With B-frames, AVI loses the frames' times and MP4 the last one's length.
_H264 = Encoding("libx264", {"preset": "veryfast", "crf": "20", "bf": "0"})
_VP9 = Encoding("libvpx-vp9", {"deadline": "realtime", "cpu-used": "8", "crf": "28", "b": "0"})
# Whole frames: the encoder finds what changed by palette index, and each frame has its own palette.
GIF = Encoding("gif", {"gifflags": "0", "global_palette": "0"}, "pal8")
ENCODINGS = {
    **dict.fromkeys((".mp4", ".mov", ".m4v", ".mkv", ".avi"), _H264),
    ".webm": _VP9,
    ".gif": GIF,
}

# Codes of ITU-T H.273.
_UNSPECIFIED, _BT601 = 2, 6
_MATRICES = {
    1: Colorspace.ITU709,
    _UNSPECIFIED: Colorspace.ITU601,  # As it was decoded, so a player's own guess still holds.
    4: Colorspace.FCC,
    5: Colorspace.ITU601,
    _BT601: Colorspace.ITU601,
    7: Colorspace.SMPTE240M,
    9: Colorspace.BT2020,
}


@dataclass(frozen=True)
class Colours:
    """The tags that tell a player what a video's numbers mean."""

    matrix: int = _BT601
    range: int = ColorRange.MPEG
    primaries: int = _UNSPECIFIED
    transfer: int = _UNSPECIFIED

    @classmethod
    def of(cls, frame: av.VideoFrame) -> Self:
        if frame.format.is_rgb or frame.format.has_palette or frame.colorspace not in _MATRICES:
            return cls()
        levels = frame.color_range or ColorRange.MPEG
        return cls(frame.colorspace, levels, frame.color_primaries, frame.color_trc)


class VideoTrack:
    """It takes its size from `first`. Times are counted in ticks of `tick_s`."""

    def __init__(
        self,
        container: OutputContainer,
        encoding: Encoding,
        first: Image,
        fps: Fraction,
        tick_s: Fraction,
        colours: Colours | None = None,
    ) -> None:
        self._container, self._encoding = container, encoding
        self._colours = colours = colours or Colours()
        self._size = (first.shape[1], first.shape[0]) if encoding is GIF else even_size(first)
        self._from_bgr, self._from_decoded = VideoReformatter(), VideoReformatter()
        self._lengths: dict[int | None, int] = {}
        self._last = -1
        stream = container.add_stream(encoding.codec, fps, encoding.options)
        self._stream = cast(av.VideoStream, stream)
        codec = self._stream.cctx
        self._stream.time_base = codec.time_base = tick_s
        codec.width, codec.height = self._size
        codec.pix_fmt = encoding.pixel_format
        codec.colorspace, codec.color_range = colours.matrix, colours.range
        codec.color_primaries, codec.color_trc = colours.primaries, colours.transfer

    def write(self, image: Image | Decoded, start: int, length: int) -> None:
        frame = self._unchanged(image) if isinstance(image, Decoded) else self._frame(image)
        frame.pts = self._last = max(start, self._last + 1)
        self._lengths[frame.pts] = max(length, 1)
        self._encode(frame)

    def finish(self) -> None:
        self._encode(None)

    def _unchanged(self, decoded: Decoded) -> av.VideoFrame:
        """Going by way of BGR would cost more than the encoding."""
        if self._encoding is GIF or decoded.image.shape[1::-1] != self._size:
            return self._frame(decoded.precise_image(self._from_decoded))
        converted = self._converted(decoded.frame, decoded.width, self._from_decoded)
        return decoded.upright_yuv(converted)

    def _frame(self, image: Image) -> av.VideoFrame:
        image = fitted(image, self._size)
        if self._encoding is GIF:
            picture = in_palette(PIL.Image.fromarray(image[..., ::-1]))
            colours = np.array(picture.getpalette(), np.uint8).reshape(-1, 3)
            argb = np.full((256, 4), 255, np.uint8)
            argb[: len(colours), 1:] = colours
            return av.VideoFrame.from_ndarray((np.asarray(picture), argb), "pal8")
        frame = av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(image), "bgr24")
        return self._converted(frame, frame.width, self._from_bgr)

    def _converted(
        self, frame: av.VideoFrame, width: int, reformatter: VideoReformatter
    ) -> av.VideoFrame:
        return reformatter.reformat(
            frame,
            width,
            format=self._encoding.pixel_format,
            dst_colorspace=_MATRICES[self._colours.matrix],
            dst_color_range=self._colours.range,
            interpolation=Interpolation.BILINEAR | Interpolation.ACCURATE_RND,  # Or it darkens.
            threads=1,
        )

    def _encode(self, frame: av.VideoFrame | None) -> None:
        for packet in self._stream.encode(frame):
            packet.duration = self._lengths.pop(packet.pts)
            self._container.mux(packet)
