"""CSV files as spreadsheets save them: lists of clips, and Sign Language MNIST."""

import csv
import itertools
import string
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from signwire.arrays import Image
from signwire.errors import SignwireError

_CLIP_COLUMNS = {"file", "text"}
_MNIST_PX = 28
_MNIST_COLUMNS = ["label", *(f"pixel{number + 1}" for number in range(_MNIST_PX**2))]
_TITLE_ROWS = 10  # The header is looked for in this many.

Row = tuple[int, list[str]]
"""A line's number, and its cells."""


def is_clip_list(path: Path) -> bool:
    return set(_table(path)[0]) >= _CLIP_COLUMNS


def read_clip_list(path: Path) -> list[dict[str, str]]:
    header, rows = _table(path)
    padded = (itertools.zip_longest(header, cells, fillvalue="") for _, cells in rows)
    return [{name: cell.strip() for name, cell in pairs} for pairs in padded]


def read_mnist(path: Path) -> Iterator[tuple[str, Image]]:
    """Each row's letter and grey picture."""
    header, rows = _table(path)
    if wrong := [name for name in _MNIST_COLUMNS if header.count(name) != 1]:
        raise SignwireError(f"{path} must have one column named {wrong[0]}")
    label_at, *pixels_at = map(header.index, _MNIST_COLUMNS)
    for line, cells in rows:
        try:
            if any(cells[len(header) :]):
                raise IndexError
            label, pixels = _letter(cells[label_at]), np.array([cells[i] for i in pixels_at], float)
            if not ((pixels >= 0) & (pixels <= 255) & (pixels == pixels.round())).all():
                raise ValueError
        except (IndexError, ValueError) as error:
            raise SignwireError(
                f"{path}, line {line}: a row must hold a label from 0 (A) to 25 (Z), "
                f"and {len(pixels_at)} whole numbers from 0 to 255"
            ) from error
        yield label, pixels.astype(np.uint8).reshape(_MNIST_PX, _MNIST_PX)


def _letter(cell: str) -> str:
    cell = cell.strip().lower()
    if len(cell) == 1 and cell in string.ascii_lowercase:
        return cell
    return string.ascii_lowercase[list(map(float, range(26))).index(float(cell))]


def _table(path: Path) -> tuple[list[str], Iterator[Row]]:
    rows = _rows(path)
    for _, cells in itertools.islice(rows, _TITLE_ROWS):
        header = [cell.strip().lower() for cell in cells]
        if set(header) >= _CLIP_COLUMNS or "pixel1" in header:
            return header, (row for row in rows if row[1] != cells)
    raise SignwireError(
        f"{path} must name the columns file and text, or label and pixel1 to pixel784, "
        "in a header row"
    )


def _rows(path: Path) -> Iterator[Row]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            start = "".join(itertools.islice(file, _TITLE_ROWS))
            file.seek(0)
            delimiter = max(",;\t|", key=start.count)
            reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=True)
            for cells in reader:
                if any(map(str.strip, cells)):
                    yield reader.line_num, cells
    except (OSError, UnicodeDecodeError, csv.Error) as error:
        raise SignwireError(f"Cannot read {path} as UTF-8 CSV: {error}") from error
