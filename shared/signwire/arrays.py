"""Names for the kinds of array that pass between modules."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]
Flags = NDArray[np.bool_]
Image = NDArray[np.uint8]
"""(height, width, 3), in OpenCV's blue, green, red order."""
