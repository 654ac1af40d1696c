"""Makes a few hands into many: mirrored, tilted, zoomed, and with other fingers."""

import numpy as np

from signwire.arrays import Floats
from signwire.hands.geometry import bones, palm_centre, palm_length
from signwire_training.joints import CHAIN, turns

# Each is a standard deviation. Turns are about the picture's x, y and z.
_CAMERA_DEGREES = np.array([11, 16, 11])
_OWN_TURN_DEGREES = np.array([14, 18, 14])  # Of each of two hands, apart from the other.
_BONE_BEND, _BONE_LENGTH, _STRETCH = 0.09, 0.07, 0.08
_PLACE_PALMS, _ZOOM = 0.16, 0.08  # Of each of two hands. The features ignore those of the whole.
_MOST_JITTER_PALMS = 0.025


def normalised(points: Floats) -> Floats:
    """(n, hands, 21, 3) landmarks about the origin, in palm lengths, with an unknown z as 0."""
    points = np.nan_to_num(points)
    points[..., :2] -= palm_centre(points).mean(axis=1)[:, None, None]
    points[..., 2] -= points[..., :1, 2]
    scaled: Floats = points / (palm_length(points).mean(axis=1)[:, None, None, None] + 1e-6)
    return scaled.astype(np.float32)


def varied(points: Floats, rng: np.random.Generator, strength: float = 1) -> Floats:
    """Normalised hands, each changed at random. A lone hand given twice stays so."""
    count, hands = points.shape[:2]

    def noise(deviation: float, *shape: int) -> Floats:
        return strength * deviation * rng.standard_normal((count, *shape), np.float32)

    def turned(degrees: Floats, each: int) -> Floats:
        vectors = noise(1, each, 3) * np.radians(degrees)
        return turns(vectors.reshape(-1, 3)).reshape(count, each, 3, 3)

    limbs = bones(points).reshape(count, hands, 5, 4, 3)
    lengths = np.linalg.norm(limbs, axis=-1, keepdims=True)
    bends = noise(_BONE_BEND, hands, 5, 4, 3)
    bends[:, :, :, 0] /= 3  # A palm is stiff.
    limbs = (limbs + lengths * bends.cumsum(axis=3)) * (1 + noise(_BONE_LENGTH, hands, 5, 1, 1))
    changed = points[:, :, :1] + CHAIN @ limbs.reshape(count, hands, 20, 3)
    if hands == 2:
        # Each turns about where they touch, and so they go on touching.
        gaps = np.linalg.norm(points[:, 0, :, None, :2] - points[:, 1, None, :, :2], axis=-1)
        nearest = np.stack(np.divmod(gaps.reshape(count, -1).argmin(axis=1), 21), axis=1)
        pivots = np.take_along_axis(changed, nearest[..., None, None], axis=2)
        own = turned(_OWN_TURN_DEGREES, 2) * (1 + noise(_ZOOM, 2, 1, 1))
        changed = (changed - pivots) @ own + pivots + noise(_PLACE_PALMS, 2, 1, 3)
    changed = changed @ turned(_CAMERA_DEGREES, 1)
    changed[..., 0] *= np.exp(noise(_STRETCH, 1, 1)) * rng.choice([-1, 1], (count, 1, 1))
    changed += noise(_MOST_JITTER_PALMS, hands, 21, 3) * rng.random((count, 1, 1, 1), np.float32)
    alone = (points[:, 0] == points[:, -1]).all(axis=(1, 2))
    changed[alone] = changed[alone, :1]
    return np.asarray(changed, np.float32)
