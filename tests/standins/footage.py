"""Tiny videos whose frames can be told apart."""

from fractions import Fraction

import av
import numpy as np

SHADE_STEP = 8
PIXEL_FORMATS = {"gif": "rgb8", "mjpeg": "yuvj420p", "png": "rgb24"}


def numbered(count, width=64, height=48):
    """Up to 30 grey pictures, each lighter than the one before."""
    return [np.full((height, width, 3), SHADE_STEP * (n + 1), np.uint8) for n in range(count)]


def number_of(pixels):
    return round(np.asarray(pixels).mean() / SHADE_STEP) - 1


def write_clip(path, images, *, fps=50, times=None, codec="libx264", prepare=None, **options):
    """`prepare` may change the stream before it is written. `options` go to the container."""
    with av.open(path, "w", container_options=options) as container:
        stream = container.add_stream(codec, fps)
        encoder = stream.codec_context
        encoder.bit_rate = 2_000_000
        encoder.height, encoder.width, _ = images[0].shape
        encoder.pix_fmt = PIXEL_FORMATS.get(codec, "yuv420p")
        if times:
            encoder.time_base = Fraction(1, 1000)
        if prepare:
            prepare(stream)
        for n, image in enumerate(images):
            frame = av.VideoFrame.from_ndarray(image, "bgr24")
            frame.pts = round(times[n] * 1000) if times else n
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def cut(path):
    data = path.read_bytes()
    path.write_bytes(data[: len(data) * 9 // 10])
    return path
