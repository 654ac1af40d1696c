"""Accepted ways to form a letter that the training pictures, taken from charts, seldom show."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.transform import Rotation

from signwire.arrays import Floats
from signwire_training.bank import POINT, Bank
from signwire_training.joints import FINGERS, THUMB

Style = Callable[[Floats, Bank, np.random.Generator], None]
"""Changes poses in place."""

_ALL = [0, 1, 2, 3]


def _curled(fingers: list[int], degrees: tuple[int, int, int]) -> Style:
    def style(poses: Floats, bank: Bank, rng: np.random.Generator) -> None:
        curl = np.radians(degrees) + rng.normal(0, 0.15, (len(poses), 1, 3)).cumsum(axis=2)
        poses[:, FINGERS[fingers]] = bank.draw("b", len(poses), rng)[:, FINGERS[fingers]]
        poses[:, FINGERS[fingers], 0] = curl

    return style


def _borrowing(label: str, rows: list[int]) -> Style:
    def style(poses: Floats, bank: Bank, rng: np.random.Generator) -> None:
        poses[:, rows] = bank.draw(label, len(poses), rng)[:, rows]

    return style


def _turned(axes: str, least: list[int], most: list[int]) -> Style:
    def style(poses: Floats, bank: Bank, rng: np.random.Generator) -> None:
        turn = Rotation.from_euler(axes, rng.uniform(least, most, (len(poses), len(axes))), True)
        poses[:, 0] = (turn * Rotation.from_rotvec(poses[:, 0])).as_rotvec()

    return style


_PALM_TOO = list(range(1, 21))
_FACING = _borrowing("b", [0, 1, 5, 9, 13, 17])
_BOWED = _turned("x", [0], [60])

STYLES: dict[str, list[list[Style]]] = {
    # C and O face the reader.
    "c": [[_FACING, _curled(_ALL, (20, 60, 90))]],
    "o": [[_FACING, _curled(_ALL, (45, 100, 140)), _borrowing("d", THUMB)]],
    "d": [[_borrowing(POINT, _PALM_TOO)]],
    # The fingertips hover above the thumb, or only two of them do.
    "e": [[_curled(_ALL, (0, 95, 150))], [_borrowing("s", FINGERS[2:].ravel().tolist())]],
    # G and H point at the reader.
    "g": [[_turned("y", [-65], [-10])]],
    "h": [[_turned("y", [-65], [-10])], [_borrowing("u", _PALM_TOO)]],
    "k": [[_borrowing("v", FINGERS[:2].ravel().tolist())]],
    # Fingers drape over the thumb, and do not close round it.
    "m": [[_curled([0, 1, 2], (70, 125, 145)), _BOWED]],
    "n": [[_curled([0, 1], (70, 125, 145)), _BOWED]],
    # P and Q are K and G with the wrist dropped.
    "p": [[_borrowing("k", [0, *_PALM_TOO]), _turned("xy", [60, -60], [110, 10])]],
    "q": [[_borrowing("g", _PALM_TOO)]],
}
