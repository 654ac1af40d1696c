"""Where the edited copy of a video or picture can go."""

from collections.abc import Collection
from pathlib import Path

from signwire.video.drafts import check_path
from signwire.video.encoding import ENCODINGS
from signwire.video.pictures import PICTURE_FORMATS, is_picture


def check_target(source: Path, target: Path) -> None:
    """Raises as `rewrite_picture` or `rewrite_video` would for `target`, and decodes nothing."""
    check_path(target, _suffixes(source), source)


def copy_name(source: Path) -> str:
    """The source's own name, with another suffix if its kind cannot be written under that one."""
    if source.suffix.lower() in _suffixes(source):
        return source.name
    return source.stem + (".png" if is_picture(source) else ".mp4")


def _suffixes(source: Path) -> Collection[str]:
    return PICTURE_FORMATS if is_picture(source) else ENCODINGS
