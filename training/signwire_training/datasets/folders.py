"""Finds the files of a dataset, and what their names and places say of them."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from signwire.errors import SignwireError
from signwire.packs.labels import clean_label
from signwire_training.datasets.tables import is_clip_list, read_clip_list

Kind = Literal["recording", "mnist", "picture", "clip"]

_PICTURES = "avif bmp gif heic jfif jpeg jpg pbm pgm png pnm ppm tif tiff webp"
_CLIPS = "3gp avi m4v mjpeg mkv mov mp4 mpeg mpg ogv webm wmv"
_KINDS: dict[str, Kind] = {
    **{f".{suffix}": "picture" for suffix in _PICTURES.split()},
    **{f".{suffix}": "clip" for suffix in _CLIPS.split()},
}
_TABLES = (".csv", ".tsv")
_SPLIT = re.compile(r"(?:.*[ _-])?(?:train|training|(test|testing|val|valid|validation))", re.I)
# A sign's name and perhaps a counter: "A", "a_03", "thank you (2)", "7-1", "A_test".
_NAMED = re.compile(r"(\d(?!\d)|10(?!\d)|\D+?)(?:[ _-]*\(?\d+\)?|_test|_train)?", re.I)
_SYSTEM_FOLDERS = {"__macosx", "@eadir", "__pycache__"}

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Item:
    path: Path
    kind: Kind
    source: str
    label: str = ""  # Of a picture or clip. The other kinds hold their own.
    signer: str = ""
    test: bool = False  # It lies in the part that the dataset sets aside for testing.
    listed: bool = False  # A list of clips names it.


def find_items(path: Path) -> list[Item]:
    if not path.exists():
        raise SignwireError(f"Cannot read {path}: No such file or directory")
    root = Path(os.path.normpath(path.absolute()))
    if not path.is_dir():
        items = [*_own_labels(path, False, asked=True), *_alone(path, root.parent.name)]
    else:
        items = list(_walk(path, root.name))
    if not items:
        raise SignwireError(f"Found nothing to read in {path}: no recording, picture, clip or CSV")
    return items


def _walk(root: Path, name: str) -> Iterator[Item]:
    folders = dict(_folders(root, set()))
    filled = {f for f, files in folders.items() if any(p.suffix.lower() in _KINDS for p in files)}
    # A word may be "train" or "test", so such a folder is a class if it has a class beside it.
    classes_in = {folder.parent for folder in filled if not _SPLIT.fullmatch(folder.name)}
    above_media = {parent for folder in filled for parent in folder.parents}
    found: list[Item] = []
    for folder, files in folders.items():
        parts = (name, *folder.relative_to(root).parts)
        listed = [item for path in files for item in _own_labels(path, _is_test(parts))]
        found += listed
        media = [path for path in files if path.suffix.lower() in _KINDS]
        if folder in above_media:
            if media:
                _log.warning("Left out %d files beside the label folders in %s", len(media), folder)
        elif folder == root or folder.parent not in classes_in:
            found += _loose(media, parts[-1], _is_test(parts))
        else:
            signer = "/".join(part for part in parts[:-1] if not _SPLIT.fullmatch(part))
            found += _labelled(media, parts[-1], signer or name, _is_test(parts[:-1]))
    named = {item.path for item in found if item.listed}
    labels, parents = {item.label for item in found}, {folder.parent for folder in folders}
    for folder, files in folders.items():
        is_class = folder.parent in classes_in and folder not in parents
        if is_class and not files and clean_label(folder.name) not in labels:
            raise SignwireError(
                f"The class {folder.name} is empty: {folder} has no picture or clip"
            )
    yield from (item for item in found if item.listed or item.path not in named)


def _folders(folder: Path, seen: set[Path]) -> Iterator[tuple[Path, list[Path]]]:
    """Each folder with its usable files. Links are followed, but never round a loop."""
    try:
        entries = sorted(folder.iterdir(), key=lambda path: clean_label(path.name))
    except OSError as error:
        raise SignwireError(f"Cannot read {folder}: {error.strerror}") from error
    entries = [p for p in entries if p.name[0] != "." and p.name.lower() not in _SYSTEM_FOLDERS]
    if any(path.name == "pack.json" for path in entries):
        return
    usable = (*_KINDS, *_TABLES, ".npz")
    yield folder, [p for p in entries if p.suffix.lower() in usable and not p.is_dir()]
    above = {*seen, folder.resolve()}
    for path in entries:
        if path.is_dir() and path.resolve() not in above:
            yield from _folders(path, above)


def _own_labels(path: Path, test: bool, *, asked: bool = False) -> Iterator[Item]:
    """What a recording or table holds. A table that was not `asked` for may be of other things."""
    suffix, test = path.suffix.lower(), test or _is_test([path.stem])
    if suffix == ".npz":
        yield Item(path, "recording", path.stem, test=test)
    elif suffix in _TABLES:
        try:
            clips = is_clip_list(path)
        except SignwireError as error:
            if asked or path.name == "clips.csv":
                raise
            _log.warning("Left out: %s", error)
            return
        if not clips:
            yield Item(path, "mnist", path.stem, test=test)
            return
        for row in read_clip_list(path):
            source = f"{row.get('kind') or path.stem} clips".lower()
            label, signer = clean_label(row["text"]), row.get("signer", "")
            yield Item(path.parent / row["file"], "clip", source, label, signer, test, listed=True)


def _loose(paths: Sequence[Path], folder: str, test: bool) -> Iterator[Item]:
    """Files with no label folders: each is named by its label, or else their folder is."""
    names = [clean_label(m[1]) if (m := _NAMED.fullmatch(path.stem)) else "" for path in paths]
    if len(folder) == 1 or "" in names or len(set(names)) < 2:
        yield from _labelled(paths, folder, "", test and clean_label(folder) != "test")
    else:
        for path, label in zip(paths, names, strict=True):
            yield Item(path, _KINDS[path.suffix.lower()], folder, label, test=test)


def _alone(path: Path, folder: str) -> Iterator[Item]:
    """A file that was given by itself is named by its label, unless its folder is a letter."""
    match = _NAMED.fullmatch(path.stem)
    return _labelled([path], match[1] if match and len(folder) > 1 else folder, "", False)


def _labelled(paths: Sequence[Path], folder: str, signer: str, test: bool) -> Iterator[Item]:
    for path in paths:
        if kind := _KINDS.get(path.suffix.lower()):
            source = signer.rpartition("/")[2] or folder
            yield Item(path, kind, source, clean_label(folder), signer, test)


def _is_test(names: Sequence[str]) -> bool:
    return any((match := _SPLIT.fullmatch(name)) and match[1] for name in names)
