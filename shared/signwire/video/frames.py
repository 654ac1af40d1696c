"""A `Frame` or `Video` message's pixels as a picture."""

import math

import cv2
import numpy as np

from signwire.arrays import Image
from signwire.messages import Frame, Video

GRACE_S = 0.2
"""How much longer than its delay the censor may hold a frame, for a verdict that is late."""
_LARGEST_REUSED_BYTES = 31 << 20  # glibc's own limit is 32 MB. A 4K picture is 25.


def tune_for_video() -> None:
    """Readies this process to work on one picture after another."""
    # On pictures this small, waking a pool of threads costs more CPU than it saves.
    cv2.setNumThreads(1)
    # glibc gives each large block back to the system, to be faulted in again for the next frame,
    # unless it has seen a larger one freed. That can cost half as much as decoding does.
    np.empty(_LARGEST_REUSED_BYTES, np.uint8)


def image_of(frame: Frame | Video) -> Image | None:
    """It may be read-only. None if it is a damaged JPEG, or if its slot has been reused."""
    image = borrowed_image(frame)
    if image is None or not (isinstance(frame, Frame) and frame.slot):
        return image
    copy = image.copy()
    return copy if frame.intact else None


def borrowed_image(frame: Frame | Video) -> Image | None:
    """`image_of` with no copy. What is made of it holds only if the frame is still `intact`."""
    data, shape = np.frombuffer(frame.pixels, np.uint8), (frame.height, frame.width, 3)
    if isinstance(frame, Frame) and not frame.jpeg:
        return data[: math.prod(shape)].reshape(shape) if frame.intact else None
    image = cv2.imdecode(data, cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)
    return None if image is None or image.shape != shape else np.asarray(image, np.uint8)
