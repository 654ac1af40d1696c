"""A `Frame` or `Video` message's pixels as a picture."""

import math

import cv2
import numpy as np

from signwire.arrays import Image
from signwire.messages import Frame, Video

GRACE_S = 0.2
"""How much longer than its delay the censor may hold a frame, for a verdict that is late."""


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
