"""A `Frame` or `Video` message's pixels as a picture."""

import cv2
import numpy as np

from signwire.arrays import Image
from signwire.messages import Frame, Video


def image_of(frame: Frame | Video) -> Image | None:
    """It may be read-only. None if it is a JPEG that is damaged, or is not of the stated size."""
    data, shape = np.frombuffer(frame.pixels, np.uint8), (frame.height, frame.width, 3)
    if isinstance(frame, Frame) and not frame.jpeg:
        return data.reshape(shape)
    image = cv2.imdecode(data, cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)
    return None if image is None or image.shape != shape else np.asarray(image, np.uint8)
