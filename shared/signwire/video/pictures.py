"""Reads still pictures, and copies them with a part painted over."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import PIL.Image
import PIL.ImageOps

from signwire.arrays import Flags, Image
from signwire.errors import SignwireError
from signwire.video.deep import painted_deep
from signwire.video.drafts import check_path, draft_of
from signwire.video.files import MOTION_JPEG_SUFFIXES, check_file, check_sides, too_large
from signwire.video.jpeg import main_picture
from signwire.video.painting import painted_area
from signwire.video.palettes import in_palette

# Pillow knows many more, and for some of them it starts other programs.
PICTURE_FORMATS = {
    ".png": "PNG",
    ".jpg": "JPEG",
    ".jpeg": "JPEG",
    ".webp": "WEBP",
    ".avif": "AVIF",
    ".gif": "GIF",
    ".bmp": "BMP",
    ".tif": "TIFF",
    ".tiff": "TIFF",
    ".ppm": "PPM",
}
_FORMATS = tuple(dict.fromkeys(PICTURE_FORMATS.values()))
# What each format stores besides RGB.
_MODES = {
    "PNG": {"L", "LA", "RGBA", "I;16"},
    "TIFF": {"L", "LA", "RGBA", "I;16", "CMYK"},
    "JPEG": {"L", "CMYK"},
    "WEBP": {"RGBA"},
    "AVIF": {"RGBA"},
    "GIF": {"RGBA"},
}
_OPTIONS: dict[str, dict[str, Any]] = {
    "JPEG": {"quality": 95, "subsampling": "4:4:4"},
    "WEBP": {"lossless": True, "exact": True, "method": 1, "quality": 25},  # Effort, not loss.
    "AVIF": {"quality": 90, "subsampling": "4:4:4", "speed": 8},
    "TIFF": {"compression": "tiff_adobe_deflate"},
}
# FFmpeg would take one tile of these for a video.
_HEIC_BRANDS = {b"ftypheic", b"ftypheix", b"ftypmif1"}


def read_picture(path: Path) -> Image:
    """The picture as a viewer shows it: upright, in 8-bit colour, and over white if it is clear."""
    with _open(path) as file:
        return _as_shown(_upright(file))


def is_picture(path: Path) -> bool:
    """Whether the file holds one still. Raises for one that is neither that nor fit to play."""
    try:
        with _open(path) as file:
            return _is_still(file, path)
    except _NotAPictureError:
        with path.open("rb") as other:
            if other.read(12)[4:] in _HEIC_BRANDS:
                raise SignwireError(f"{path} is a HEIC picture. Save it as JPEG or PNG") from None
        return False


def rewrite_picture(source: Path, target: Path, edited: Image | None) -> None:
    """`edited` is `read_picture(source)` with parts painted over, or None for a plain copy.

    An edited copy keeps no tag but the colour profile and the resolution: others hold thumbnails.
    """
    check_path(target, PICTURE_FORMATS, source)
    kind = PICTURE_FORMATS[target.suffix.lower()]
    with _open(source) as file:
        if not _is_still(file, source):
            raise SignwireError(f"{source} is a video, not a still picture")
        source_kind = "JPEG" if file.format == "MPO" else file.format
        picture = _upright(file)
        data = source.read_bytes()
    with draft_of(target) as draft:
        if edited is None and kind == source_kind:
            draft.write_bytes(main_picture(data) if kind == "JPEG" else data)
            return
        shown = _as_shown(picture)
        edited = shown if edited is None else edited
        covered = painted_area(shown, edited)
        if {kind, source_kind} <= {"PNG", "TIFF"} and (
            deep := painted_deep(data, picture, edited, covered, draft.suffix)
        ):
            draft.write_bytes(deep)
        else:
            painted = _painted(_storable(picture, kind), edited, covered)
            _save(draft, kind, painted, covered, picture)


class _NotAPictureError(SignwireError):
    pass


@contextmanager
def _open(path: Path) -> Iterator[PIL.Image.Image]:
    check_file(path)
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(path, "r", _FORMATS) as file:
            check_sides(str(path), *file.size)
            yield file
    except PIL.UnidentifiedImageError as error:
        raise _NotAPictureError(f"{path} is not a picture") from error
    except PIL.Image.DecompressionBombError as error:
        raise too_large(str(path)) from error
    except (OSError, LookupError, RuntimeError, SyntaxError, ValueError) as error:
        raise SignwireError(f"{path} is truncated or damaged") from error


def _is_still(file: PIL.Image.Image, path: Path) -> bool:
    if file.format in ("JPEG", "MPO"):
        return path.suffix.lower() not in MOTION_JPEG_SUFFIXES
    animated = getattr(file, "is_animated", False)
    if animated and file.format == "TIFF":
        raise SignwireError(f"{path} has several pages. Save each as a picture of its own")
    return not animated


def _upright(file: PIL.Image.Image) -> PIL.Image.Image:
    file.load()
    file.getexif()
    # Pillow would write the tags anew, and fails on any that a camera gave the wrong type.
    for key in ("exif", "Raw profile type exif"):
        file.info.pop(key, None)
    PIL.ImageOps.exif_transpose(file, in_place=True)
    return file


def _as_shown(picture: PIL.Image.Image) -> Image:
    plain = picture.mode == "RGB" and not picture.has_transparency_data
    colour = picture if plain else _in_colour(picture)
    pixels = np.frombuffer(bytearray(colour.tobytes("raw", "BGR")), np.uint8)
    return pixels.reshape(picture.height, picture.width, 3)


def _in_colour(picture: PIL.Image.Image) -> PIL.Image.Image:
    if picture.mode.startswith("I"):  # Pillow would clip 16-bit grey rather than scale it.
        picture = PIL.Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        white = PIL.Image.new("RGBA", picture.size, "white")
        picture = PIL.Image.alpha_composite(white, picture.convert("RGBA"))
    return picture.convert("RGB")


def _storable(picture: PIL.Image.Image, kind: str) -> PIL.Image.Image:
    modes = _MODES.get(kind, set())
    if picture.mode.startswith("I"):
        if "I;16" in modes:
            return PIL.Image.fromarray(np.asarray(picture).astype(np.uint16))
    elif picture.mode in modes and "transparency" not in picture.info:
        return picture.copy()
    elif picture.has_transparency_data and "RGBA" in modes:
        return picture.convert("RGBA")
    return _in_colour(picture)


def _painted(picture: PIL.Image.Image, edited: Image, covered: Flags) -> PIL.Image.Image:
    paint = PIL.Image.fromarray(edited[..., ::-1])
    if picture.mode == "I;16":
        grey = np.asarray(paint.convert("L")) * np.uint16(257)
        return PIL.Image.fromarray(np.where(covered, grey, np.asarray(picture)))
    picture.paste(paint.convert(picture.mode), mask=PIL.Image.fromarray(covered))
    return picture


def _save(
    path: Path, kind: str, picture: PIL.Image.Image, covered: Flags, original: PIL.Image.Image
) -> None:
    tags = {key: original.info[key] for key in ("icc_profile", "dpi") if original.info.get(key)}
    if _colour_model(picture) != _colour_model(original):
        tags.pop("icc_profile", None)
    picture.info = {}
    if kind == "GIF":
        picture = in_palette(picture, covered)
    picture.save(path, kind, **tags, **_OPTIONS.get(kind, {}))


def _colour_model(picture: PIL.Image.Image) -> str:
    if picture.mode in ("CMYK", "LAB"):
        return picture.mode
    return "L" if PIL.Image.getmodebase(picture.mode) == "L" else "RGB"
