"""The poses that `python -m signwire_training.poses` fits to the training data."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from signwire.hands.geometry import palm_centre
from signwire.hands.rendering.skeleton import Pose

POSES_FILE = Path(__file__).with_name("poses.json")
POSES_VERSION = 1


def handshape(name: str) -> Pose:
    """A still letter, "open_palm" or "thumb_down", with the centre of its palm at the origin."""
    return _handshapes()[name]


@cache
def _handshapes() -> dict[str, Pose]:
    stored = json.loads(POSES_FILE.read_text(encoding="utf-8"))
    if stored["version"] != POSES_VERSION:
        raise ValueError(f"{POSES_FILE} is not at version {POSES_VERSION}")
    return {name: _centred(**angles) for name, angles in stored["poses"].items()}


def _centred(joints: list[list[float]], turn: list[float]) -> Pose:
    pose = Pose(np.array(joints, float), np.array(turn, float), np.zeros(2))
    return pose.moved(*-palm_centre(pose.landmarks()))
