"""A made-up performance as key poses in time, and what a tracker would report of it."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from signwire.arrays import Floats
from signwire.packs.labels import BETWEEN
from signwire_training.joints import DIGITS
from signwire_training.variation import View

_FPS = [10, 12, 15, 15, 20, 24, 25, 25, 30, 30, 30, 30, 60]
# The share of a move, at either end, in which the hand still counts as making the letter.
_SHOULDER = 0.2
_BELOW_THE_PICTURE_PALMS = (2.0, 5.0)


@dataclass(frozen=True)
class Performance:
    fps: float
    points: Floats  # (frames, 21, 2). NaN where the tracker has no hand.
    labels: np.ndarray  # What the hand is doing in each frame.
    strokes: list[tuple[str, float, float, float]]  # Letter, start, end, and end of its hold.


class Timeline:
    def __init__(self, pose: Floats, place: Floats, flow_s: float = 0, sway: float = 0) -> None:
        """A hand that flows never quite stops. `sway` is how far its arm wanders, in palms."""
        self._flow_s, self._sway = flow_s, sway
        self.pose, self.place, self.now = pose, place, 0.0
        self.strokes: list[tuple[str, float, float, float]] = []
        self._keys = [(0.0, pose, place)]
        self._spans: list[tuple[str, bool]] = []

    def go(
        self, seconds: float, label: str, pose: Floats, place: Floats, *, eased: bool = True
    ) -> None:
        self.pose, self.place, self.now = pose, place, self.now + max(seconds, 1e-3)
        self._keys.append((self.now, pose, place))
        self._spans.append((label, eased))

    def film(self, rng: np.random.Generator, fps: float | None = None) -> Performance:
        fps = fps or float(rng.choice(_FPS))
        times = np.arange(0, self.now + 1 / fps, 1 / fps)
        when, key_poses, key_places = (np.array(column) for column in zip(*self._keys, strict=True))
        labels, eased = (np.array(column) for column in zip(*self._spans, strict=True))

        def locate(at: Floats) -> tuple[np.ndarray, Floats]:
            position = np.interp(at, when, np.arange(len(when))).clip(0, len(labels) - 1e-6)
            return position.astype(int), position % 1

        def blend(keys: Floats, at: Floats) -> Floats:
            span, share = locate(at)
            share = np.where(eased[span], share**2 * (3 - 2 * share), share)[:, None, None]
            blended: Floats = keys[span] + share * (keys[span + 1] - keys[span])
            return blended

        poses = blend(key_poses, times)
        for rows in DIGITS:  # Fingers do not all start and stop together.
            poses[:, rows] = blend(key_poses[:, rows], times + rng.normal(0, 0.012))
        places = blend(key_places[:, None], times)
        if self._flow_s:
            poses = gaussian_filter1d(poses, self._flow_s * fps, axis=0, mode="nearest")
            places = gaussian_filter1d(places, 2 * self._flow_s * fps, axis=0, mode="nearest")
        unrest = rng.uniform(0, 0.08, 2) + self._sway * np.array([0.4, 1])
        poses[:, 0] += _drift(len(times), fps, 3, rng) * unrest[0]
        places += _drift(len(times), fps, 3, rng)[:, None] * unrest[1]
        points = _track(View.random(1, rng).project(poses, places), fps, rng)
        out_of_view = places[:, 0, 1] > rng.uniform(*_BELOW_THE_PICTURE_PALMS)
        points[out_of_view] = np.nan

        span, share = locate(times)
        nearer = (span + (share > 1 - _SHOULDER) - (share < _SHOULDER)).clip(0, len(labels) - 1)
        short = np.diff(when)[span] < 0.5
        shoulder = (labels[span] == BETWEEN) & eased[span] & short
        return Performance(fps, points, labels[np.where(shoulder, nearer, span)], self.strokes)


def _drift(frames: int, fps: float, width: int, rng: np.random.Generator) -> Floats:
    """Slow noise of about unit size."""
    smooth = fps * rng.uniform(0.15, 0.5)
    noise: Floats = gaussian_filter1d(rng.normal(size=(frames, width)), smooth, axis=0)
    return noise * math.sqrt(3.5 * smooth)


def _track(points: Floats, fps: float, rng: np.random.Generator) -> Floats:
    """Jitter that grows with speed, misplaced fingers, repeated frames and brief losses."""
    frames = len(points)
    speed = np.abs(np.gradient(points, axis=0)).mean(axis=(1, 2), keepdims=True) * fps
    jitter = np.exp(rng.uniform(np.log(0.004), np.log(0.025))) * (1 + np.minimum(speed, 8) / 3)
    points = points + jitter * (rng.normal(size=points.shape) + rng.normal(size=(frames, 1, 2)))
    for start in rng.integers(frames, size=rng.poisson(0.5 * frames / fps)):
        rows, stop = DIGITS[rng.integers(5)], start + 1 + int(rng.exponential(0.1) * fps)
        points[start:stop, rows] += rng.normal(0, 0.1, 2) * np.array([[0.4], [0.7], [1]])
    if rng.random() < 0.15:
        repeats = np.arange(1, frames)[:: rng.integers(2, 7)]
        points[repeats] = points[repeats - 1]
    for start in rng.integers(frames, size=rng.poisson(0.12 * frames / fps)):
        points[start : start + 1 + int(rng.uniform(0, 0.15) * fps)] = np.nan
    return np.asarray(points, np.float32)
