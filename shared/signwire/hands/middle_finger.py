"""Tells a raised middle finger from every other handshape. No alphabet pack has a part in it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from signwire.arrays import Floats
from signwire.blocks import BlockNetwork
from signwire.hands.geometry import MIDDLE_KNUCKLE, MIDDLE_TIP, WRIST, as_columns, as_plane
from signwire.inference import read_graph
from signwire.packs.features import MIRROR, shape_features

NETWORK = Path(__file__).with_suffix(".onnx")
RUDE = 0.5
"""A hand with this probability or more makes the gesture."""
GESTURE_MIRROR = np.concatenate([MIRROR, np.ones(21 + 2, np.float32)])
"""Gesture features times this are those of the mirrored hand."""
_BLOCK_HANDS = 4  # They cost little more than one does.


def gesture_features(points: Floats) -> Floats:
    """(n, 21, 3) landmarks as an upright shape, with depths and the slope of hand and finger.

    Depth and slope tell the gesture from a P whose index points at the camera. Depth may be NaN.
    """
    centred = points - points.sum(axis=1, keepdims=True) / 21
    plane = as_plane(centred)
    pointers = plane.take([WRIST, MIDDLE_KNUCKLE], 1)
    pointers[:, 1] -= plane[:, MIDDLE_TIP]
    slopes = np.sign(pointers)
    upright = plane * (1j * slopes[:, :1].conj())
    shape = shape_features(as_columns(upright).reshape(-1, 21, 2))
    radius = np.sqrt(np.square(as_columns(plane)).sum(axis=1, keepdims=True) / 21) + 1e-6
    depths = centred[..., 2] / radius
    depths[np.isnan(depths)] = 0
    return np.concatenate([shape, depths, slopes.imag], axis=1, dtype=np.float32)


class MiddleFingerDetector:
    def __init__(self, network: Path = NETWORK) -> None:
        self._network = BlockNetwork(read_graph(network), _BLOCK_HANDS)

    def __call__(self, hands: Sequence[Floats] | Floats) -> Floats:
        """For each hand's landmarks, the probability that it makes the gesture."""
        if not len(hands):
            return np.zeros(0)
        return self._network(gesture_features(np.asarray(hands)))[:, 1]
