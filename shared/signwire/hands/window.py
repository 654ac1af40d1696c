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
    return np.array(window.times), np.frombuffer(window.points, "<f4").reshape(-1, 21, 2)


def resample(times: Floats, points: Floats, wanted: Floats) -> tuple[Floats, Floats]:
    """The hand at each wanted time, and how far it was in view then, from 0 to 1.

    Where it was not, its landmarks lie between those last and next seen. At least one moment of
    `points` must be finite. Before the first time and after the last, nothing changes.
    """
    seen = np.isfinite(points).all(axis=(1, 2))
    in_view = np.interp(wanted, times, seen)
    points = points[seen]
    place = np.interp(wanted, times[seen], np.arange(len(points)))
    before = place.astype(int)
    after = np.minimum(before + 1, len(points) - 1)
    share = (place - before).astype(np.float32)[..., None, None]
    return points[before] + share * (points[after] - points[before]), in_view.astype(np.float32)
