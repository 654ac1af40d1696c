"""A `Frame` message's pixels as a picture."""

import numpy as np

from signwire.arrays import Image
from signwire.messages import Frame


def image_of(frame: Frame) -> Image:
    return np.frombuffer(frame.pixels, np.uint8).reshape(frame.height, frame.width, 3)
