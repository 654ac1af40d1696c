"""Poses as joint angles, in which a blend of two hands is still a hand.

A pose is (21, 3). Row 0 is the palm's rotation vector. Row `i + 1` is bone `i` in the palm's own
frame: a finger bone as (curl in radians, sideways lean, length), any other as a plain vector.
Poses are of a right hand, with a palm one unit long.
"""

import numpy as np
from scipy.spatial.transform import Rotation

from signwire.arrays import Floats
from signwire.hands.geometry import PARENTS, bones

FINGERS = np.array([[6, 7, 8], [10, 11, 12], [14, 15, 16], [18, 19, 20]])
THUMB = [2, 3, 4]
DIGITS = [THUMB, *FINGERS.tolist()]
METACARPALS = [1, 5, 9, 13, 17]
# Where each bone's curl wraps round. A fingertip curls further than its root, and bends back less.
_LEAST_CURL_RAD = np.radians([-120, -70, -40])
CHAIN = np.zeros((21, 20), np.float32)
for _bone, _parent in enumerate(PARENTS):
    CHAIN[_bone + 1] = CHAIN[_parent]
    CHAIN[_bone + 1, _bone] = 1


def to_poses(points: Floats) -> Floats:
    """(n, 21, 3) landmarks to poses."""
    down = points[:, 0] - points[:, [5, 9, 13]].mean(axis=1)
    size = np.linalg.norm(down, axis=1, keepdims=True)
    down = down / size
    away = np.cross(points[:, 5] - points[:, 17], down)
    away /= np.linalg.norm(away, axis=1, keepdims=True)
    frame = np.stack([np.cross(down, away), down, away], axis=2)
    poses = np.empty((len(points), 21, 3), np.float32)
    poses[:, 0] = Rotation.from_matrix(frame).as_rotvec()
    poses[:, 1:] = bones(points) @ frame / size[:, None]
    x, y, z = np.moveaxis(poses[:, FINGERS], -1, 0)
    length = np.sqrt(x * x + y * y + z * z) + 1e-6
    curl = (np.arctan2(-z, -y) - _LEAST_CURL_RAD) % (2 * np.pi) + _LEAST_CURL_RAD
    poses[:, FINGERS] = np.stack([curl, x / length, length], axis=-1)
    return poses


def to_points(poses: Floats) -> Floats:
    """Poses to (n, 21, 3) landmarks, with the wrist at the origin."""
    curl, lean, length = np.moveaxis(poses[:, FINGERS], -1, 0)
    reach = length * np.sqrt(np.maximum(1 - lean * lean, 0))
    local = poses.copy()
    local[:, FINGERS] = np.stack([lean * length, -reach * np.cos(curl), -reach * np.sin(curl)], -1)
    points: Floats = CHAIN @ local[:, 1:] @ turns(poses[:, 0])
    return points


def turns(rotation_vectors: Floats) -> Floats:
    """Matrices that rotate rows of points when multiplied from the right."""
    matrices: Floats = Rotation.from_rotvec(-rotation_vectors).as_matrix().astype(np.float32)
    return matrices
