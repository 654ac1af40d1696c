"""The picture from which J and Z are read: three moments of the hand, side by side.

Each panel shows the hand at one moment, and the trails of the index and little fingertips from
then until now. The panels reach back by different times, so one of them frames a stroke well
whatever its speed.
"""

import numpy as np

from signwire.arrays import Floats
from signwire.hands.geometry import INDEX_TIP, LITTLE_TIP, PARENTS, palm_length

LEAST_REACH_PALMS = 0.45
"""Fingertips that range less than this have drawn nothing, and no strip is needed."""
PANEL_PX = 24
_SPANS_S = np.array([3.6, 1.5, 0.6])
_SAMPLES = 24
STRIP_TIMES_S = -_SPANS_S[:, None] * np.linspace(1, 0, _SAMPLES)
"""(panels, samples): when the hand is sampled, counted from now."""


def _strokes(starts: list[int], ends: list[int], corners: int, dots: int) -> Floats:
    """The matrix that turns corner points into evenly spaced dots on the lines between them."""
    share = np.linspace(0, 1, dots + 1, dtype=np.float32)[1:, None, None]
    corner = np.eye(corners, dtype=np.float32)
    lines = (1 - share) * corner[starts] + share * corner[ends]
    return lines.transpose(2, 1, 0).reshape(corners, -1)


_SKELETON = _strokes(PARENTS, list(range(1, 21)), 21, dots=5)
_TRAIL = _strokes(list(range(_SAMPLES - 1)), list(range(1, _SAMPLES)), _SAMPLES, dots=4)
# A trail brightens toward the present, which shows its direction. Each finger has its own shade.
_TRAIL_INK = np.linspace(0.3, 1, _TRAIL.shape[1])
_SKELETON_INK = np.repeat([0.4, 0.8, 0.55, 0.55, 1.0], _SKELETON.shape[1] // 5)
_INK = np.concatenate([_SKELETON_INK, _SKELETON_INK, _TRAIL_INK, _TRAIL_INK], dtype=np.float32)
_CHANNEL = np.repeat(range(4), [_SKELETON.shape[1]] * 2 + [_TRAIL.shape[1]] * 2)
_WIDTH_PX = len(_SPANS_S) * PANEL_PX
_SHAPE = 4, PANEL_PX, _WIDTH_PX
# (panels, dots): where in a flattened strip the top left pixel of each dot's panel is.
_ORIGINS = _CHANNEL * PANEL_PX * _WIDTH_PX + PANEL_PX * np.arange(len(_SPANS_S))[:, None]
_THEN_AND_NOW, _DRAWING_TIPS = np.array([0, _SAMPLES - 1]), np.array([INDEX_TIP, LITTLE_TIP])


def draw_strips(points: Floats) -> Floats:
    """(n, panels, samples, 21, 2) landmarks to (n, 4, PANEL_PX, panels * PANEL_PX) pictures.

    The channels are the hand then, the hand now, the index's trail and the little finger's. Each
    fills its panel, so that a small stroke is as plain as a large one, and the hand plain in both.
    """
    count, panels = points.shape[:2]
    palms = _mean_palm(points)[..., None, None]
    # From here on, x and y come first.
    hands = _fitted(points.take(_THEN_AND_NOW, 2).transpose(4, 0, 1, 2, 3), palms)
    trails = _fitted(points.take(_DRAWING_TIPS, 3).transpose(4, 0, 1, 3, 2), palms)
    lines = [hands.reshape(-1, 21) @ _SKELETON, trails.reshape(-1, _SAMPLES) @ _TRAIL]
    dots = np.concatenate([each.reshape(2, count, panels, -1) for each in lines], axis=-1)
    columns, rows = np.fmax(np.fmin(dots * PANEL_PX, PANEL_PX - 1), 0).astype(np.int32)
    strips = np.zeros((count, *_SHAPE), np.float32)
    starts = np.arange(0, strips.size, strips[0].size)[:, None, None]
    strips.put(starts + _ORIGINS + (rows * _WIDTH_PX + columns), _INK)
    return strips


def _fitted(coordinates: Floats, palms: Floats) -> Floats:
    """Centres (2, ..., n) coordinates in the unit square. Less than a palm is not enlarged."""
    coordinates = np.ascontiguousarray(coordinates)
    low, high = coordinates.min(axis=-1, keepdims=True), coordinates.max(axis=-1, keepdims=True)
    width, height = high - low
    extent = np.maximum(np.maximum(width, height), palms)
    fitted: Floats = (coordinates - (low + high) / 2) / extent + 0.5
    return fitted


def reach(points: Floats) -> Floats:
    """How far either fingertip ranged over the longest span, in palm lengths."""
    longest = points[:, 0]
    tips = longest.take(_DRAWING_TIPS, 2)
    palms: Floats = (tips.max(axis=1) - tips.min(axis=1)).max(axis=(1, 2)) / _mean_palm(longest)
    return palms


def _mean_palm(points: Floats) -> Floats:
    mean: Floats = palm_length(points).sum(axis=-1) / _SAMPLES + 1e-6
    return mean
