"""A depth buffer of tapered capsules, seen without perspective. Everything is in pixels."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from signwire.arrays import Flags, Floats

_FAR = 1e5
_LEAST_DIVISOR = 0.01  # In square pixels. Dividing by less shows the rounding of float32.


@dataclass(frozen=True)
class Capsule:
    """What a ball sweeps out as it moves from `start` to `end` and changes its radius."""

    start: Floats
    end: Floats
    start_radius: float
    end_radius: float

    def bounds(self) -> Floats:
        """The x and y of the top left corner, and of the bottom right one."""
        ends = np.array([self.start[:2], self.end[:2]])
        radii = np.array([[self.start_radius], [self.end_radius]])
        return np.array([(ends - radii).min(axis=0), (ends + radii).max(axis=0)])


class Relief:
    """The nearest surface at each pixel of a box, whose top left corner is at `left`, `top`."""

    def __init__(self, left: int, top: int, width: int, height: int) -> None:
        self.depth = np.full((height, width), _FAR, np.float32)
        self._x = np.arange(left, left + width, dtype=np.float32)
        self._y = np.arange(top, top + height, dtype=np.float32)

    def covered(self) -> Flags:
        return self.depth < _FAR / 2

    def add(self, capsules: Iterable[Capsule], fillet: float) -> None:
        """Surfaces that come within `fillet` of each other are joined by a curve."""
        for capsule in capsules:
            box, x, y = self._around(capsule)
            old, new = self.depth[box], _front(capsule, x, y) + float(capsule.start[2])
            overlap = np.maximum(fillet - np.abs(old - new), 0)
            self.depth[box] = np.minimum(old, new) - overlap * overlap / (4 * fillet)

    def marks(self, capsules: Iterable[Capsule], reach: float = 0) -> Floats:
        """From 0 to 1, how far inside any capsule the surface is. Depth may be off by `reach`."""
        marks = np.zeros_like(self.depth)
        for capsule in capsules:
            box, x, y = self._around(capsule)
            dx, dy, dz = (capsule.end - capsule.start).tolist()
            z = self.depth[box] - float(capsule.start[2])
            squash = capsule.end_radius / (capsule.end_radius + reach)
            z, dz = z * squash, dz * squash
            share = np.clip((x * dx + y * dy + z * dz) / (dx * dx + dy * dy + dz * dz + 1e-6), 0, 1)
            gap = np.sqrt((x - share * dx) ** 2 + (y - share * dy) ** 2 + (z - share * dz) ** 2)
            radius = capsule.start_radius + share * (capsule.end_radius - capsule.start_radius)
            marks[box] = np.maximum(marks[box], 1 - gap / radius)
        return marks

    def _around(self, capsule: Capsule) -> tuple[tuple[slice, slice], Floats, Floats]:
        """The pixels that a capsule may touch, and their x and y from its start."""
        bounds = capsule.bounds()
        columns = slice(*np.searchsorted(self._x, bounds[:, 0]))
        rows = slice(*np.searchsorted(self._y, bounds[:, 1]))
        x, y, _ = capsule.start.tolist()
        return (rows, columns), self._x[None, columns] - x, self._y[rows, None] - y


def _front(capsule: Capsule, x: Floats, y: Floats) -> Floats:
    """The depth at which each line of sight meets the capsule, measured from its start."""
    dx, dy, dz = (capsule.end - capsule.start).tolist()
    radius, growth = capsule.start_radius, capsule.end_radius - capsule.start_radius

    def ball(share: Floats | float) -> Floats:
        room = (radius + share * growth) ** 2 - (x - share * dx) ** 2 - (y - share * dy) ** 2
        return np.where(room > 0, share * dz - np.sqrt(np.abs(room)), _FAR)

    # Where the line meets the cone that touches every ball, and so which ball it meets first.
    flat = dx * dx + dy * dy - growth * growth
    end_on = flat < _LEAST_DIVISOR  # One end's outline lies within the other's.
    if end_on:
        flat = min(flat, -_LEAST_DIVISOR)
    whole = max(flat + dz * dz, _LEAST_DIVISOR)
    along = x * dx + y * dy + radius * growth
    room = along * along - flat * (x * x + y * y - radius * radius)
    share = (along - dz * np.sqrt(np.maximum(room, 0) / whole)) / flat
    side = ball(np.clip(share, 0, 1))
    return np.minimum(side, np.minimum(ball(0), ball(1))) if end_on else side
