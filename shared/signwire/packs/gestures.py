"""What the gesture network sees: a hand's last moments, over spans of several lengths.

It reads the moving signs that users teach. One of the spans frames a sign well whatever its speed.
"""

import numpy as np

from signwire.arrays import Floats
from signwire.hands.geometry import palm_centre, palm_length

SAMPLES = 16
SPANS_S = np.geomspace(0.5, 3.4, 8)
GESTURE_TIMES_S = -SPANS_S[:, None] * np.linspace(1, 0, SAMPLES)
"""(spans, samples): when the hand is sampled, counted from now."""
_POINTS = [0, 4, 5, 8, 12, 16, 17, 20]

GESTURE_MIRROR = np.tile([*[-1, 1] * (len(_POINTS) + 2), 1, 1], SAMPLES).astype(np.float32)
"""Gesture features times this are those of the mirrored movement."""


def gesture_features(points: Floats) -> Floats:
    """The path and changing shape of (n, SAMPLES, 21, 2) landmarks, in palm lengths."""
    palms = palm_length(points)[..., None] + 1e-6
    palm = palms.mean(axis=1, keepdims=True)
    centres = palm_centre(points)
    shapes = (points[:, :, _POINTS] - centres[:, :, None]) / palm[..., None]
    steps = np.diff(centres, axis=1, prepend=centres[:, :1]) / palm
    flexing = np.abs(np.diff(shapes, axis=1, prepend=shapes[:, :1])).mean(axis=(2, 3))
    columns = [
        shapes.reshape(len(points), SAMPLES, -1),
        np.arcsinh(3 * (centres - centres.mean(axis=1, keepdims=True)) / palm),
        np.arcsinh(8 * steps),
        np.arcsinh(20 * flexing)[..., None],
        3 * np.log(palms / palm),
    ]
    return np.concatenate(columns, axis=-1, dtype=np.float32).reshape(len(points), -1)
