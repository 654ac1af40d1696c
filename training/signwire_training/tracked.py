"""More examples of the still letters, made by running the tracker over pictures.

They hold the tracker's usual mistakes, such as a misplaced hidden thumb, so that the shape network
learns to see through them.
"""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from signwire.arrays import Image
from signwire.hands.rendering import Pose, draw_hand, handshape
from signwire.hands.tracking import Tracker
from signwire.video.pictures import read_picture
from signwire_training.bank import STILL_LETTERS, Example

_HAND_PX = (50, 200)
_MARGIN = 1.7
_SCENE_PX, _PALM_PX = 220, (35, 55)
# Photographs of letters face the camera. In a word the hand is often turned well aside.
_TURN_DEGREES = [30, 15, 8]
_JOINT_DEGREES = [7, 3, 3, 7, 7]
# Further than this from the drawn hand, on average, the tracker has found something else.
_MISS_PALMS = 0.15


def retracked(
    train: Path, count: int, tracker: Tracker, rng: np.random.Generator
) -> Iterator[Example]:
    """From the training pictures, made smaller, darker and noisier."""
    paths = sorted(train.glob(f"asl/images/*/[{STILL_LETTERS}]/*"))
    for index in tqdm(np.resize(rng.permutation(len(paths)), count), "Photographs", disable=None):
        for hand in tracker.find(_degraded(read_picture(paths[index]), rng)):
            yield hand.landmarks.astype(np.float32), paths[index].parent.name, "retracked"


def rendered(count: int, tracker: Tracker, rng: np.random.Generator) -> Iterator[Example]:
    """From the rendered hand, at many angles. They count as two sources."""
    for letter in tqdm(np.resize(list(STILL_LETTERS), count).tolist(), "Renders", disable=None):
        ideal, palm_px = handshape(letter), rng.uniform(*_PALM_PX)
        pose = Pose(
            rng.normal(ideal.joints, _JOINT_DEGREES),
            rng.normal(ideal.turn, _TURN_DEGREES),
            ideal.wrist,
        )
        drawn = pose.landmarks() * palm_px
        drawn[:, :2] += _SCENE_PX / 2 - drawn[:, :2].mean(axis=0)
        scene = np.full((_SCENE_PX, _SCENE_PX, 3), rng.integers(20, 140, 3), np.uint8)
        draw_hand(scene, drawn)
        for hand in tracker.find(scene):
            if np.abs(hand.landmarks - drawn)[:, :2].mean() < _MISS_PALMS * palm_px:
                yield hand.landmarks.astype(np.float32), letter, f"rendered {rng.integers(2)}"


def _degraded(image: Image, rng: np.random.Generator) -> Image:
    height, width = image.shape[:2]
    hand_px = rng.uniform(*_HAND_PX)
    scale, side = hand_px / max(height, width), int(hand_px * _MARGIN)
    warp = cv2.getRotationMatrix2D((width / 2, height / 2), rng.normal(0, 12), scale)
    warp[:, 2] += [(side - width) / 2, (side - height) / 2]
    blurred = cv2.GaussianBlur(image, (0, 0), 0.4 / scale)
    small = cv2.warpAffine(blurred, warp, (side, side), borderMode=cv2.BORDER_REPLICATE)
    lit = 255 * (small / 255) ** np.exp(rng.normal(0, 0.4)) * rng.uniform(0.6, 1.1)
    noisy: Image = (lit + rng.normal(0, 3, lit.shape)).clip(0, 255).astype(np.uint8)
    return np.ascontiguousarray(noisy[:, :: rng.choice([-1, 1])])
