"""Made-up hands that make the gesture, and harmless ones that come close to it."""

import numpy as np

from signwire.arrays import Flags, Floats
from signwire.hands.geometry import INDEX_TIP, MIDDLE_KNUCKLE, MIDDLE_TIP, palm_length
from signwire.hands.rendering import Pose, handshape
from signwire_training.bank import STILL_LETTERS, Bank
from signwire_training.joints import FINGERS, THUMB, to_points
from signwire_training.variation import varied_poses

_INDEX, _MIDDLE = 1, 2
# Seen end-on, a finger shorter than this, in palms, does not look raised.
_PLAIN_PALMS = 0.62
_ALONE_PALMS = 0.18
_P_BEND_DEGREES = 25
_SHAPES = [*STILL_LETTERS, "open_palm", "thumb_down"]
_RAISED_DIGITS = [[], [1], [1], [1], [4], [1, 2], [1, 2], [1, 4], [2, 3, 4], [1, 2, 3]]


def rude_pose(rng: np.random.Generator) -> Pose:
    """From any side, with the thumb anywhere, and the other fingers shut or their knuckles up."""
    while True:
        joints, turn = _fist(rng), _any_turn(rng)
        # Where the palm is seen end-on, the finger bends at its root to stand up.
        bend = 70 if abs(turn[1]) > 40 else rng.choice([20, 50])
        joints[_MIDDLE] = rng.uniform([-10, -8, 0, -3, -3], [bend, 8, 0, 20, 12])
        pose = Pose(joints, turn, np.zeros(2))
        points = pose.landmarks()
        is_a_p = _hangs(points) and joints[_MIDDLE, 0] > _P_BEND_DEGREES
        if _looks_raised(points[None])[0] and not is_a_p:
            return pose


def p_pose(rng: np.random.Generator) -> Pose:
    """A P's middle finger hangs, and its index may point at the camera or be taken to be bent."""
    while True:
        joints = rng.normal(handshape("p").joints, [9, 3, 3, 7, 7])
        joints[_MIDDLE, 0] = rng.uniform(_P_BEND_DEGREES, 85)
        joints[_INDEX, [0, 3, 4]] += rng.uniform(0, [25, 70, 40]) * rng.random()
        pose = Pose(joints, rng.normal([55, 25, -75], [30, 30, 30]), np.zeros(2))
        if _hangs(pose.landmarks()):
            return pose


def harmless_pose(rng: np.random.Generator) -> Pose:
    """A letter, a change between two, or a fist that raises any fingers but the middle alone."""
    kind, joints, turn = rng.random(), _fist(rng), _any_turn(rng)
    if kind < 0.15:
        return p_pose(rng)
    if kind < 0.55:
        first, second = (handshape(name) for name in rng.choice(_SHAPES, 2))
        blend = first.toward(second, rng.random() * (rng.random() < 0.5))
        joints = rng.normal(blend.joints, [7, 3, 3, 7, 7])
    else:
        for digit in _RAISED_DIGITS[rng.integers(len(_RAISED_DIGITS))]:
            joints[digit] = rng.uniform([-10, -8, 0, -3, -3], [45, 8, 0, 25, 15])
    return Pose(joints, turn, np.zeros(2))


def grafted(bank: Bank, count: int, rng: np.random.Generator) -> Floats:
    """Real people's fists, each given another's straight middle finger and any thumb."""

    def mixed(labels: str) -> Floats:
        parts = [varied_poses(bank, label, count // len(labels) + 1, rng) for label in labels]
        return rng.permutation(np.concatenate(parts))[:count]

    poses = mixed("aassiyte")
    poses[:, FINGERS[1]] = mixed("buvw")[:, FINGERS[1]]
    poses[:, FINGERS[3]] = mixed("asl")[:, FINGERS[3]]
    poses[:, THUMB] = mixed("aslyuvi")[:, THUMB]
    poses[:, FINGERS[1], 0] += rng.uniform(0, 0.5, (count, 1))
    poses[:, 0] += rng.normal(0, [0.2, 0.5, 0], (count, 3))
    points = to_points(poses)
    return points[_looks_raised(points)]


def standing_alone(points: Floats) -> Floats:
    """Leaves out the hands in which the index has come up too. They would teach that U is rude."""
    return points[_palms_between(points, INDEX_TIP, MIDDLE_TIP) > _ALONE_PALMS]


def _fist(rng: np.random.Generator) -> Floats:
    joints = rng.normal(handshape("s").joints, [5, 3, 3, 8, 14])
    thumbs = [handshape(name).joints[0] for name in rng.choice(list("saalliyd"), 2)]
    joints[0] = rng.normal(np.average(thumbs, axis=0, weights=rng.dirichlet([0.5, 0.5])), 6)
    joints[1:, 0] -= np.clip(rng.uniform(-20, 65) + rng.normal(0, 10, 4), 0, 70)
    joints[1:, 3] -= rng.uniform(0, rng.choice([20, 20, 45]))
    return joints


def _any_turn(rng: np.random.Generator) -> Floats:
    twist = rng.choice([0, 180]) + rng.normal(0, 38)
    pitch = rng.normal(0, 20) if rng.random() < 0.75 else rng.uniform(-70, 70)
    roll = rng.normal(0, 35) if rng.random() < 0.7 else rng.uniform(0, 360)
    return np.array([twist, pitch, roll])


def _hangs(points: Floats) -> bool:
    right, down = (points[MIDDLE_TIP] - points[MIDDLE_KNUCKLE])[:2]
    return bool(down > 0.6 * abs(right))


def _looks_raised(points: Floats) -> Flags:
    return np.asarray(_palms_between(points, MIDDLE_KNUCKLE, MIDDLE_TIP) > _PLAIN_PALMS)


def _palms_between(points: Floats, first: int, second: int) -> Floats:
    gaps: Floats = np.linalg.norm(points[:, first, :2] - points[:, second, :2], axis=1)
    return gaps / palm_length(points)
