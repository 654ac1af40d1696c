"""Where a cover goes. A box is left, top, right and bottom, in pixels."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from signwire.arrays import Floats
from signwire.hands.geometry import MIDDLE_KNUCKLE, WRIST, palm_length

Size = tuple[int, int]
"""A picture's width and height."""

# Landmarks run down the middle of each finger, and this much more takes in the flesh.
_FLESH_PALMS = 0.22


@dataclass(frozen=True)
class Covering:
    """One picture's covers. Each list outranks the one before it."""

    margins: list[Floats] = field(default_factory=list)  # Wherever a rude hand might be.
    spared: list[Floats] = field(default_factory=list)  # Harmless hands, which may be spelling.
    cores: list[Floats] = field(default_factory=list)  # Where a rude hand was seen.
    hidden: set[int] = field(default_factory=set)  # The ids of the covered hands.

    def __bool__(self) -> bool:
        return bool(self.margins)


def hand_box(landmarks: Floats) -> Floats:
    points = landmarks[:, :2]
    box = np.concatenate([points.min(axis=0), points.max(axis=0)])
    return grown(box, _FLESH_PALMS * float(palm_length(landmarks)))


def reach_box(landmarks: Floats) -> Floats:
    """The hand, and where its middle finger is if the tracker has wrongly folded it."""
    tip = 2 * landmarks[MIDDLE_KNUCKLE] - landmarks[WRIST]
    return hand_box(np.vstack([landmarks, tip]))


def grown(box: Floats, pixels: float) -> Floats:
    return np.concatenate([box[:2] - pixels, box[2:] + pixels])


def hull(boxes: Iterable[Floats]) -> Floats:
    corners = np.array(list(boxes))
    return np.concatenate([corners[:, :2].min(axis=0), corners[:, 2:].max(axis=0)])
