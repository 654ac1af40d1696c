"""Reads still pictures."""

import warnings
from pathlib import Path

import numpy as np
import PIL.Image
import PIL.ImageOps

from signwire.arrays import Image
from signwire.errors import SignwireError
from signwire.messages import MAX_SIDE_PX
from signwire.video.files import check_file, check_sides

# Pillow knows many more, and for some of them it starts other programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF", "PPM")


def read_picture(path: Path) -> Image:
    """The picture as a viewer shows it: upright, in 8-bit colour, and over white if it is clear."""
    check_file(path)
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(path, "r", _FORMATS) as file:
            check_sides(str(path), *file.size)
            picture = _in_colour(PIL.ImageOps.exif_transpose(file))
    except PIL.UnidentifiedImageError as error:
        raise SignwireError(f"{path} is not a picture") from error
    except PIL.Image.DecompressionBombError as error:
        raise SignwireError(
            f"{path} is too large: the limit is {MAX_SIDE_PX} pixels a side"
        ) from error
    except (OSError, SyntaxError, ValueError) as error:
        raise SignwireError(f"{path} is truncated or damaged") from error
    pixels = np.frombuffer(bytearray(picture.tobytes("raw", "BGR")), np.uint8)
    return pixels.reshape(picture.height, picture.width, 3)


def _in_colour(picture: PIL.Image.Image) -> PIL.Image.Image:
    if picture.mode.startswith("I"):  # Pillow would clip 16-bit grey rather than scale it.
        picture = PIL.Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        white = PIL.Image.new("RGBA", picture.size, "white")
        picture = PIL.Image.alpha_composite(white, picture.convert("RGBA"))
    return picture.convert("RGB")
