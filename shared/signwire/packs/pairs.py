"""What the shape network of a two-handed pack sees."""

import numpy as np

from signwire.arrays import Floats
from signwire.hands.geometry import as_columns, as_plane, palm_centre, palm_length
from signwire.packs.features import MIRROR, shape_features

# The wrist, the thumb's two ends, and each finger's knuckle and tip: where hands touch.
_CONTACTS = np.array([0, 2, 4, 5, 6, 8, 9, 12, 13, 16, 17, 20])
_TOUCHING_PALMS = 0.25

PAIR_MIRROR = np.concatenate(
    [MIRROR, MIRROR, np.tile([-1, 1], 2 * len(_CONTACTS)), np.ones(len(_CONTACTS) ** 2 + 1)]
).astype(np.float32)
"""Pair features times this are those of the mirrored pair."""


def pair_features(points: Floats) -> Floats:
    """Each hand's shape, and where they touch, from (..., 2, 21, 2) landmarks in either order.

    A hand that is alone is given twice.
    """
    heights = palm_centre(points)[..., 1]
    swapped = (heights[..., 0] > heights[..., 1])[..., None, None, None]
    points = np.where(swapped, points[..., ::-1, :, :], points)
    palms = palm_length(points) + 1e-6
    contacts = as_plane(points).take(_CONTACTS, -1) * (1 / palms.mean(axis=-1)[..., None, None])
    places = as_columns(contacts - contacts.mean(axis=(-1, -2), keepdims=True))
    gaps = np.abs(contacts[..., 0, :, None] - contacts[..., 1, None, :])
    flat = (*points.shape[:-3], -1)
    columns = [
        shape_features(points).reshape(flat),
        np.arcsinh(2 * places).reshape(flat),
        np.log(gaps + _TOUCHING_PALMS).reshape(flat),
        np.log(palms[..., :1] / palms[..., 1:]),
    ]
    return np.concatenate(columns, axis=-1, dtype=np.float32)


def together_features(points: Floats) -> Floats:
    """The shape network's input for (..., hands, 21, 2) landmarks of one hand or two."""
    return pair_features(points) if points.shape[-3] == 2 else shape_features(points[..., 0, :, :])
