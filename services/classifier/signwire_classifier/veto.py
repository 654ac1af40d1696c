"""Keeps a raised middle finger from being read as a sign, whatever the alphabet."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from signwire.hands.middle_finger import RUDE, MiddleFingerDetector
from signwire.messages import Reading
from signwire.packs.labels import REST
from signwire_classifier.trails import Scene


class Veto:
    def __init__(self) -> None:
        self._detector = MiddleFingerDetector()

    def __call__(
        self, readings: Sequence[list[Reading]], scenes: Sequence[Scene], together: Sequence[bool]
    ) -> None:
        """Turns into `rest` each of a scene's readings whose hand made the gesture at its moment.

        If a scene's hands are read `together`, as a pair or in a box, any of them counts.
        """
        suspects = [
            (group, place, trail.nearest(reading.moment))
            for group, scene, any_hand in zip(readings, scenes, together, strict=True)
            for place, reading in enumerate(group)
            for hand, trail in scene.hands
            if trail and (any_hand or hand.id == reading.id)
        ]
        if not suspects:
            return
        landmarks = np.full((len(suspects), 21, 3), np.nan, np.float32)  # A window has no depth.
        landmarks[..., :2] = [points for _, _, points in suspects]
        for (group, place, _), chance in zip(suspects, self._detector(landmarks), strict=True):
            if chance >= RUDE:
                group[place] = _resting(group[place])


def _resting(reading: Reading) -> Reading:
    return replace(reading, probabilities=dict.fromkeys(reading.probabilities, 0.0) | {REST: 1.0})
