"""A hand's rolling window: to and from the wire, and sampled at chosen times."""

from collections.abc import Sequence

import numpy as np

from signwire.arrays import Floats
from signwire.messages import Window

WINDOW_S = 3.6
"""Long enough for a beginner's slowest Z."""


def pack_window(times: Sequence[float], points: Sequence[bytes]) -> Window:
    return Window(list(times), b"".join(points))


def pack_points(landmarks: Floats | None) -> bytes:
    points = np.full((21, 2), np.nan) if landmarks is None else landmarks[:, :2]
    return points.astype("<f4").tobytes()


def unpack_window(window: Window) -> tuple[Floats, Floats]:
    times = np.fromiter(window.times, float, len(window.times))
    return times, np.frombuffer(window.points, "<f4").reshape(-1, 21, 2)


class Trail:
    """One hand over time. `points` are (times, 21, 2), and NaN while the hand was lost."""

    def __init__(self, times: Floats, points: Floats) -> None:
        self.times = times
        rows = points.reshape(len(points), -1)
        squares = np.einsum("ij,ij->i", rows, rows)
        self._seen = squares < np.inf
        self.seen_times, self.seen_points = times[self._seen], points.compress(self._seen, 0)
        self.farthest = float(np.fmax.reduce(squares)) ** 0.5
        """No landmark lies further than this from the origin. NaN if the hand was never seen."""

    def at(self, wanted: Floats) -> Floats:
        """The hand at each wanted time. It must have been seen at least once.

        While it was lost, its landmarks lie between those last and next seen. Before the first
        time and after the last, nothing changes.
        """
        place = np.interp(wanted, self.seen_times, np.arange(len(self.seen_times), dtype=float))
        before = place.astype(int)
        first = self.seen_points.take(before, 0, mode="clip")
        between: Floats = self.seen_points.take(before + 1, 0, mode="clip")
        between -= first
        between *= (place - before).astype(np.float32)[..., None, None]
        between += first
        return between

    def in_view(self, wanted: Floats) -> Floats:
        """How far the hand was in view at each wanted time, from 0 to 1."""
        shares: Floats = np.interp(wanted, self.times, self._seen)
        return shares.astype(np.float32)

    def nearest(self, moment: float) -> Floats:
        """The hand as it was seen nearest to that time."""
        points: Floats = self.seen_points[np.abs(self.seen_times - moment).argmin()]
        return points


def resample(times: Floats, points: Floats, wanted: Floats) -> tuple[Floats, Floats]:
    """The hand at each wanted time, and how far it was in view then."""
    trail = Trail(times, points)
    return trail.at(wanted), trail.in_view(wanted)
