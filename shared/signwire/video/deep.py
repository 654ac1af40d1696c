"""Paints on PNGs and TIFFs of 16-bit colour, which Pillow would cut to 8 bits."""

import cv2
import numpy as np
import PIL.Image

from signwire.arrays import Flags, Image

_PNG_MAGIC, _PNG_DEPTH_OFFSET = b"\x89PNG", 24
_WHITE = 2**16 - 1


def painted_deep(
    data: bytes, upright: PIL.Image.Image, edited: Image, covered: Flags, suffix: str
) -> bytes | None:
    """The edited file, or None if it has 8 bits or would lose more than the other 8 this way."""
    profile = upright.info.get("icc_profile")
    if upright.mode not in ("RGB", "RGBA") or (profile and suffix != ".png"):
        return None
    if data.startswith(_PNG_MAGIC) and data[_PNG_DEPTH_OFFSET] != 16:
        return None
    pixels = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    if pixels is None or pixels.dtype != np.uint16 or pixels.ndim != 3:
        return None
    # The two libraries can differ on a rotation tag, and then the cover would miss.
    if not np.array_equal(pixels[..., 2::-1] // 256, np.asarray(upright)[..., :3]):
        return None
    pixels[covered] = _WHITE
    pixels[covered, :3] = edited[covered] * np.uint16(_WHITE // 255)
    tags = {cv2.IMAGE_METADATA_ICCP: np.frombuffer(profile, np.uint8)} if profile else {}
    return cv2.imencodeWithMetadata(suffix, pixels, list(tags), list(tags.values()))[1].tobytes()
