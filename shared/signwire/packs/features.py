"""What the models see of a hand. Training and serving both call these functions."""

import numpy as np

from signwire.arrays import Floats
from signwire.hands.geometry import PARENTS, as_columns, as_plane, palm_centre, palm_length

_FIRST, _SECOND = np.triu_indices(21, 1)
# Where each bone is among those pairs.
_BONES = np.flatnonzero(np.array([-1, *PARENTS])[_SECOND] == _FIRST)
_BONES = _BONES[_SECOND[_BONES].argsort()]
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
    plane = as_plane(points)
    centred = plane - plane.sum(axis=-1, keepdims=True) / 21
    radius = np.sqrt(np.square(as_columns(centred)).sum(axis=-1, keepdims=True) / 21)
    unit = centred * (1 / (radius + _TINY))
    spans = unit.take(_SECOND, -1) - unit.take(_FIRST, -1)
    distances = np.abs(spans)
    directions = spans.take(_BONES, -1) * (1 / (distances.take(_BONES, -1) + _SHORT_BONE))
    columns = [as_columns(unit), as_columns(directions), np.log(distances + _TOUCHING)]
    return np.concatenate(columns, axis=-1)


RATE_HZ = 30
LAG_S = 5 / RATE_HZ
"""A moment is judged this long after it, once the way that the hand left it is known."""
TAPS = np.array([-18, -12, -8, -5, -3, -2, -1, 0, 1, 2, 3, 5])
"""The moments that the sequence model sees, in steps of `RATE_HZ` from the one that it judges."""
JUDGED = int(np.flatnonzero(TAPS == 0)[0])
_TAP_GAPS_S = (np.diff(TAPS, prepend=TAPS[0] - 1) / RATE_HZ).astype(np.float32)[:, None]
_TAP_BEFORE = np.maximum(np.arange(len(TAPS)) - 1, 0)
_TIPS = np.array([4, 8, 12, 16, 20])

MOTION_MIRROR = np.array([-1, *[1] * (2 * len(_TIPS) + 4)], np.float32)
"""Motion features times this are those of the mirrored hand."""


def motion_features(points: Floats, in_view: Floats) -> Floats:
    """How the palm and fingertips move over (..., taps, 21, 2) landmarks, in palm lengths."""
    palms = palm_length(points)[..., None] + _TINY
    per_palm = len(TAPS) / palms.sum(axis=-2, keepdims=True)
    centres = as_plane(palm_centre(points))[..., None]
    tips = (as_plane(points).take(_TIPS, -1) - centres) * per_palm
    travel = (centres - centres[..., JUDGED, None, :]) * per_palm
    movers = np.concatenate([tips, travel], axis=-1)
    columns = [
        np.arcsinh(2 * as_columns(travel)),
        4 * np.log(palms * per_palm),
        np.log1p(np.abs(movers - movers.take(_TAP_BEFORE, -2)) / _TAP_GAPS_S),
        2 * np.sqrt(np.abs(tips - tips[..., JUDGED, None, :])),
        in_view[..., None],
    ]
    return np.concatenate(columns, axis=-1, dtype=np.float32)
