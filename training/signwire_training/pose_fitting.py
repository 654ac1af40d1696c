"""Fits the rendered hand's skeleton to tracked landmarks.

A tracker's x and y are good, and its z is flattened and noisy. So the fit follows x and y, and
takes depth from fixed bone lengths, the joints' ranges, solid flesh and a sketch of the handshape.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from signwire.arrays import Floats
from signwire.hands.rendering.skeleton import RADII, Pose, articulate, rotation

Angles = tuple[float, float, float, float, float]
"""One digit's, in degrees and in the order of `skeleton.JOINTS`."""

_LOWEST = np.array([(-5, -35, 10, -10, -20), *[(-12, -22, -8, 0, 0)] * 4])
_HIGHEST = np.array([(65, 60, 110, 70, 85), *[(95, 22, 8, 112, 80)] * 4])

# What each kind of error costs, against 1 for a landmark that is a palm from its place.
_DEPTH_COST = 0.15
_OVERLAP_COST = 3.0
_PLACE_COST = 4.0
_SKETCH_COST_PER_DEGREE = 0.004
_RANGE_COST_PER_DEGREE = 0.05

_SQUEEZE = 0.88  # Flesh gives, so digits may press to this share of their radii.
_PALM_FRONT = 0.12  # In palms, from the bones of the palm to its skin.
_STEPS = 60


@dataclass(frozen=True)
class Sketch:
    """What a handshape is, roughly. It settles what the landmarks cannot."""

    digits: tuple[Angles, Angles, Angles, Angles, Angles]
    turn: tuple[float, float, float] = (0, 0, 0)
    places: dict[tuple[int, int], tuple[float, float, float]] = field(default_factory=dict)
    """The first landmark's offset from the second, in palms, before the hand is turned."""
    then_turn: tuple[float, float, float] = (0, 0, 0)
    """Turns the fitted hand, to show what the photographed ones hide."""


def fit(landmarks: Floats, sketch: Sketch) -> Pose:
    """The pose nearest to `landmarks`, which are (21, 3) in palms."""
    target = landmarks - landmarks.mean(axis=0)
    sketched = np.append(sketch.digits, sketch.turn).astype(float)

    def errors(angles: Floats) -> Floats:
        joints, turn = angles[:, :-3].reshape(-1, 5, 5), angles[:, -3:]
        points = articulate(joints)
        parts = [
            _misfit(points @ rotation(turn).mT, target),
            _OVERLAP_COST * _overlaps(points),
            _SKETCH_COST_PER_DEGREE * (angles - sketched),
            _RANGE_COST_PER_DEGREE * (joints - np.clip(joints, _LOWEST, _HIGHEST)),
            *(
                _PLACE_COST * (points[:, first] - points[:, second] - offset)
                for (first, second), offset in sketch.places.items()
            ),
        ]
        return np.hstack([part.reshape(len(angles), -1) for part in parts])

    best = _least_squares(errors, sketched)
    return Pose(best[:-3].reshape(5, 5), best[-3:], np.zeros(2)).turned(*sketch.then_turn)


def _misfit(points: Floats, target: Floats) -> Floats:
    """How far each landmark is from the target's, at the position and scale that suit it best."""
    points = points - points.mean(axis=1, keepdims=True)
    scale = (points * target)[..., :2].sum(axis=(1, 2)) / (target[:, :2] ** 2).sum()
    misfit: Floats = (points - scale[:, None, None] * target) * (1, 1, _DEPTH_COST)
    return misfit


def _overlaps(points: Floats) -> Floats:
    """How deep each digit is in each other one and in the palm, taking digits as rows of balls."""
    stations = np.linspace(0.75, 3, 10)  # In joints from the root, where digits are webbed.
    weights = np.maximum(1 - np.abs(stations[:, None] - np.arange(4)), 0)
    balls = weights @ points[:, 1:].reshape(-1, 5, 4, 3)
    radii = _SQUEEZE * RADII @ weights.T
    depths = [
        (radii[first, :, None] + radii[second])
        - np.linalg.norm(balls[:, first, :, None] - balls[:, second, None], axis=-1)
        for first, second in combinations(range(5), 2)
    ]
    tips = balls[:, :, -3:]
    below_knuckles = 1 + tips[..., 1]
    within_edge = 0.45 - tips[..., 0]
    in_palm = tips[..., 2] + _PALM_FRONT + radii[:, -3:]
    depths.append(np.minimum(in_palm, np.minimum(below_knuckles, within_edge)))
    return np.hstack([np.maximum(depth, 0).reshape(len(points), -1) for depth in depths])


def _least_squares(errors: Callable[[Floats], Floats], angles: Floats) -> Floats:
    """Levenberg-Marquardt. `errors` takes a batch, so one call gives the whole Jacobian."""
    identity, nudge = np.eye(len(angles)), 1e-3
    dampings = np.logspace(-6, -1, 6)[:, None, None]
    for _ in range(_STEPS):
        here = errors(angles[None])[0]
        slopes = (errors(angles + nudge * identity) - here) / nudge
        steps = np.linalg.solve(slopes @ slopes.T + dampings * identity, slopes @ here)
        costs = (errors(angles - steps) ** 2).sum(axis=1)
        if costs.min() > here @ here - 1e-7:
            break
        angles = angles - steps[costs.argmin()]
    return angles
