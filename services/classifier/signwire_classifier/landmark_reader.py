"""Reads hands by their landmarks."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from signwire.arrays import Floats, Image
from signwire.hands.geometry import palm_centre
from signwire.hands.window import Trail
from signwire.messages import Hand, Reading
from signwire.packs.features import LAG_S
from signwire.packs.labels import REST
from signwire.packs.pack import Pack
from signwire_classifier.recogniser import Recogniser
from signwire_classifier.trails import PAIR_ID, Scene, by_label, heights_and_palms, likeliest_sign


class _Subject(NamedTuple):
    """What one reading is of."""

    id: int
    hand: Hand
    trails: list[Trail]  # The hand's own, and in a two-handed pack its partner's.


class LandmarkReader:
    def __init__(self, pack: Pack, drops: Counter[str]) -> None:
        self._pack, self._drops = pack, drops
        self._recogniser = Recogniser(pack)

    def read(self, scenes: Sequence[Scene]) -> list[list[Reading]]:
        subjects = [self._subjects(scene) for scene in scenes]
        readings = iter(self._readings([each for group in subjects for each in group]))
        return [[next(readings) for _ in group] for group in subjects]

    def name(self, hands: Sequence[Floats], crop: Image | None = None) -> tuple[str | None, float]:
        if not len(hands):
            return None, 0.0
        if self._pack.manifest.hands == 2:
            from signwire.packs.cropping import signing_hands  # It loads OpenCV.

            pair = signing_hands(hands, 2)
            points = np.array([[pair[0], pair[-1]]])
        else:
            points = np.array(hands)[:, None]
        shapes, each = self._pack.shapes, self._recogniser.still(points[..., :2])
        return likeliest_sign(shapes, each[each[:, shapes.index(REST)].argmin()])

    def _subjects(self, scene: Scene) -> list[_Subject]:
        followed = []
        for hand, trail in scene.hands:
            if trail:
                followed.append(_Subject(hand.id, hand, [trail]))
            else:
                self._drops["malformed" if hand.window else "no window"] += 1
        if self._pack.manifest.hands == 1 or not followed:
            return followed
        pair = sorted(followed, key=_precedence)[:2]
        return [_Subject(PAIR_ID, pair[0].hand, pair[0].trails + pair[-1].trails)]

    def _readings(self, subjects: Sequence[_Subject]) -> list[Reading]:
        if not subjects:
            return []
        probabilities = self._recogniser.moving([subject.trails for subject in subjects])
        places = heights_and_palms([subject.trails[0] for subject in subjects])
        return [
            Reading(
                id=subject.id,
                moment=subject.trails[0].times.item(-1) - LAG_S,
                in_view=subject.hand.landmarks is not None,
                height=height,
                palm=palm,
                probabilities=labelled,
            )
            for subject, (height, palm), labelled in zip(
                subjects, places, by_label(self._pack.labels, probabilities), strict=True
            )
        ]


def _precedence(subject: _Subject) -> tuple[bool, float]:
    """A hand that the tracker has just lost still counts, since one hand often hides the other."""
    return subject.hand.landmarks is None, palm_centre(subject.trails[0].seen_points[-1])[1]
