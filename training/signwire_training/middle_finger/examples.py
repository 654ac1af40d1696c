"""What the detector learns from.

There are few real examples of the gesture, so most are posed: some as bare joints, and some drawn
and then tracked, which adds the tracker's usual mistakes.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from signwire.arrays import Floats
from signwire.hands.geometry import MIDDLE_TIP
from signwire.hands.rendering import Pose, draw_hand
from signwire.hands.tracking import Tracker
from signwire.recordings import read_recording
from signwire_training.bank import STILL_LETTERS, load_bank
from signwire_training.joints import to_points
from signwire_training.middle_finger.posing import grafted, harmless_pose, rude_pose, standing_alone
from signwire_training.variation import varied_poses

LABEL = "middle_finger"
_SCENE_PX, _PALM_PX = 220, (30, 55)
# Further than this from where it was drawn, the tracker has found another hand or another finger.
_MISS_PALMS = 0.35


@dataclass(frozen=True)
class Group:
    rude: bool
    share: float  # Of the training.
    hands: Floats  # (n, 21, 3).
    rolls: bool = True  # Whether they mean the same when they are turned upside down.


def make_groups(train: Path, count: int, tracker: Tracker, rng: np.random.Generator) -> list[Group]:
    bank = load_bank(train)
    letters = np.concatenate([varied_poses(bank, x, count // 4, rng) for x in STILL_LETTERS])
    groups = [*_recorded(train), Group(False, 0.15, to_points(letters))]
    groups.append(Group(True, 0.08, grafted(bank, 4 * count, rng)))
    for rude, pose in ((True, rude_pose), (False, harmless_pose)):
        poses = [pose(rng) for _ in range(2 * count)]
        posed = np.array([pose.landmarks() for pose in poses])
        tracked = np.array(list(_drawn_and_tracked(poses[:count], tracker, rng)))
        groups.append(Group(rude, 0.07, posed, rolls=False))
        groups.append(Group(rude, 0.07 if rude else 0.16, tracked, rolls=False))
    return [replace(g, hands=standing_alone(g.hands)) if g.rude else g for g in groups]


def _recorded(train: Path) -> Iterator[Group]:
    """A source counts by the root of its size."""
    for path in sorted(train.rglob("*.npz")):
        takes = read_recording(path)
        for rude in (False, True):
            if chosen := [t.xyz.reshape(-1, 21, 3) for t in takes if (t.label == LABEL) == rude]:
                hands = np.concatenate(chosen)
                hands = hands[np.isfinite(hands[..., :2]).all(axis=(1, 2))]
                yield Group(rude, len(hands) ** 0.5 / (600 if rude else 2000), hands)


def _drawn_and_tracked(
    poses: list[Pose], tracker: Tracker, rng: np.random.Generator
) -> Iterator[Floats]:
    for pose in tqdm(poses, "Renders", disable=None):
        palm_px = rng.uniform(*_PALM_PX)
        drawn = pose.landmarks() * palm_px
        drawn[:, :2] += _SCENE_PX / 2 - drawn[:, :2].mean(axis=0)
        patches = rng.normal(rng.uniform(20, 220, 3), rng.uniform(0, 50), (6, 6, 3)).clip(0, 255)
        scene = cv2.resize(patches, (_SCENE_PX, _SCENE_PX)).astype(np.uint8)
        draw_hand(scene, drawn)
        cv2.GaussianBlur(scene, (0, 0), rng.uniform(0.2, 1.6), scene)
        tracker.reset()
        for time in (0, 0.03):  # As it is first found, and as it is then followed.
            for hand in tracker.track(scene, time):
                misses = np.linalg.norm((hand.landmarks - drawn)[:, :2], axis=1) / palm_px
                if max(misses.mean(), misses[MIDDLE_TIP]) < _MISS_PALMS:
                    yield hand.landmarks
