"""What the models see of a hand. Training and serving both call these functions."""

import numpy as np

from signwire.arrays import Floats
from signwire.hands.geometry import bones, palm_centre, palm_length

_FIRST, _SECOND = np.triu_indices(21, 1)
_TINY = 1e-6
# A bone seen end-on has no direction in the picture. Below this length, in hand radii, it fades.
_SHORT_BONE = 0.08
# Distances are logged, since letters differ most in what nearly touches. Nearer than this is noise.
_TOUCHING = 0.15

MIRROR = np.concatenate([np.tile([-1, 1], 21 + 20), np.ones(len(_FIRST))]).astype(np.float32)
"""Shape features times this are those of the mirrored hand."""


def shape_features(points: Floats) -> Floats:
    """Positions, bone directions and distances of (..., 21, 2) landmarks, free of place and size.

    Depth is left out: the tracker only guesses it, and apps that send landmarks may have none.
    """
    centred = (points - points.mean(axis=-2, keepdims=True)).astype(np.float32)
    radius = np.sqrt(np.square(centred).sum(axis=(-1, -2), keepdims=True) / 21)
    unit = centred / (radius + _TINY)
    limbs = bones(unit)
    directions = limbs / (np.hypot(limbs[..., :1], limbs[..., 1:]) + _SHORT_BONE)
    x, y = unit[..., 0], unit[..., 1]
    distances = np.sqrt(
        np.square(x[..., _FIRST] - x[..., _SECOND]) + np.square(y[..., _FIRST] - y[..., _SECOND])
    )
    flat = (*points.shape[:-2], -1)
    columns = [unit.reshape(flat), directions.reshape(flat), np.log(distances + _TOUCHING)]
    return np.concatenate(columns, axis=-1)


RATE_HZ = 30
LAG_S = 5 / RATE_HZ
"""A moment is judged this long after it, once the way that the hand left it is known."""
TAPS = np.array([-18, -12, -8, -5, -3, -2, -1, 0, 1, 2, 3, 5])
"""The moments that the sequence model sees, in steps of `RATE_HZ` from the one that it judges."""
JUDGED = int(np.flatnonzero(TAPS == 0)[0])
_TAP_GAPS_S = (np.diff(TAPS, prepend=TAPS[0] - 1) / RATE_HZ).astype(np.float32)[:, None]
_TIPS = [4, 8, 12, 16, 20]


def motion_features(points: Floats, in_view: Floats) -> Floats:
    """How the palm and fingertips move over (..., taps, 21, 2) landmarks, in palm lengths."""
    palms = palm_length(points)[..., None] + _TINY
    palm = palms.mean(axis=-2, keepdims=True)
    centres = palm_centre(points)
    tips = (points[..., _TIPS, :] - centres[..., None, :]) / palm[..., None]
    travel = (centres - centres[..., JUDGED, None, :]) / palm
    movers = np.concatenate([tips, travel[..., None, :]], axis=-2)
    steps = np.diff(movers, axis=-3, prepend=movers[..., :1, :, :])
    change = tips - tips[..., JUDGED, None, :, :]
    columns = [
        np.arcsinh(2 * travel),
        4 * np.log(palms / palm),
        np.log1p(np.hypot(steps[..., 0], steps[..., 1]) / _TAP_GAPS_S),
        2 * np.sqrt(np.hypot(change[..., 0], change[..., 1])),
        in_view[..., None],
    ]
    return np.concatenate(columns, axis=-1, dtype=np.float32)
