import numpy as np
import pytest

from signwire.errors import SignwireError
from signwire_training.datasets.tables import read_mnist

HEADER = ["label", *(f"pixel{number}" for number in range(1, 785))]
PIXELS = np.arange(784) % 256
ROWS = [HEADER, ["3", *map(str, PIXELS)], ["24", *map(str, PIXELS)]]


def read(tmp_path, text):
    (tmp_path / "signs.csv").write_text(text, encoding="utf-8", newline="")
    return list(read_mnist(tmp_path / "signs.csv"))


def joined(rows, delimiter=",", end="\n"):
    return "".join(delimiter.join(row) + end for row in rows)


@pytest.mark.parametrize(
    "text",
    [
        joined(ROWS),
        "\ufeff" + joined(ROWS, ";", "\r\n") + ";;;\r\n",
        "My signs\n\n" + joined([[f'"{cell.upper()}"' for cell in row] for row in ROWS], "\t"),
        joined([[*row[1:], row[0], ""] for row in ROWS]),
        joined([HEADER, *([f"{cell}.0" for cell in row] for row in ROWS[1:])]),
    ],
    ids=["clean", "semicolons", "titled", "reordered", "decimals"],
)
def test_mnist_is_the_same_however_a_spreadsheet_saves_it(tmp_path, text):
    (first, picture), (second, _) = read(tmp_path, text)
    assert (first, second) == ("d", "y")
    np.testing.assert_array_equal(picture, PIXELS.reshape(28, 28))


@pytest.mark.parametrize(
    "row", [["26", *ROWS[1][1:]], ROWS[1][:-1], [*ROWS[1][:-1], "256"], [*ROWS[1], "1"]]
)
def test_a_bad_row_is_named_by_its_line(tmp_path, row):
    with pytest.raises(SignwireError, match="line 4"):
        read(tmp_path, joined([*ROWS, row]))
