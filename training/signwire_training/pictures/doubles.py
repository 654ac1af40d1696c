"""Rendered doubles of real hands. They show each sign from angles that no picture was taken at."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from signwire.arrays import Floats
from signwire.hands.rendering import draw_hand
from signwire.packs.pictures.crops import CROP_PX, MARGIN, Grey, hand_crop

_TURN_DEG = (12, 16, 0)  # Standard deviations about x, y and z. Tilts are added later.
_DEPTH_SCALES = (0.7, 1.1)  # The tracker's depths are rough, and mostly too deep.


def can_render(hands: Sequence[Floats]) -> bool:
    points = np.array(hands)
    return points.shape[1:] == (21, 3) and bool(np.isfinite(points).all() and np.ptp(points) > 0)


def double(hands: Sequence[Floats], rng: np.random.Generator) -> Grey:
    """The crop of a rendered hand, or pair, with these landmarks, turned a little and on black."""
    points = np.array(hands, float)
    points[..., 2] *= rng.uniform(*_DEPTH_SCALES)
    points = points @ Rotation.from_rotvec(rng.normal(0, _TURN_DEG), degrees=True).as_matrix()
    low, high = points.min(axis=(0, 1)), points.max(axis=(0, 1))
    points = (points - (low + high) / 2) * CROP_PX / (MARGIN * (high - low)[:2].max()) + CROP_PX / 2
    image = np.zeros((CROP_PX, CROP_PX, 3), np.uint8)
    for hand in rng.permutation(points):  # Landmarks do not say which hand is in front.
        draw_hand(image, hand)
    return hand_crop(image, list(points))
