"""Tells a raised middle finger from every other handshape. No alphabet pack has a part in it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from signwire.arrays import Floats
from signwire.hands.geometry import MIDDLE_KNUCKLE, MIDDLE_TIP, WRIST
from signwire.inference import Network
from signwire.packs.features import MIRROR, shape_features

NETWORK = Path(__file__).with_suffix(".onnx")
RUDE = 0.5
"""A hand with this probability or more makes the gesture."""
GESTURE_MIRROR = np.concatenate([MIRROR, np.ones(21 + 2, np.float32)])
"""Gesture features times this are those of the mirrored hand."""


def gesture_features(points: Floats) -> Floats:
    """(n, 21, 3) landmarks as an upright shape, with depths and the slope of hand and finger.

    Depth and slope tell the gesture from a P whose index points at the camera. Depth may be NaN.
    """
    centred = points - points.mean(axis=1, keepdims=True)
    plane = centred[..., 0] + 1j * centred[..., 1]
    angles = np.angle(plane[:, [WRIST, MIDDLE_KNUCKLE]] - plane[:, [MIDDLE_TIP]] * [0, 1])
    upright = plane * 1j * np.exp(-1j * angles[:, :1])
    radius = np.sqrt(np.square(np.abs(plane)).mean(axis=1, keepdims=True)) + 1e-6
    shape = shape_features(np.stack([upright.real, upright.imag], axis=-1))
    depths = np.nan_to_num(centred[..., 2] / radius)
    return np.concatenate([shape, depths, np.sin(angles)], axis=1, dtype=np.float32)


class MiddleFingerDetector:
    def __init__(self, network: Path = NETWORK) -> None:
        self._network = Network(network)

    def __call__(self, hands: Sequence[Floats] | Floats) -> Floats:
        """For each hand's landmarks, the probability that it makes the gesture."""
        if not len(hands):
            return np.zeros(0)
        return self._network(gesture_features(np.asarray(hands)))[0][:, 1]
