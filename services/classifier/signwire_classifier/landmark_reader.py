"""Reads hands by their landmarks."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from signwire.arrays import Floats, Image
from signwire.messages import Hand, Reading
from signwire.packs.cropping import signing_hands
from signwire.packs.features import LAG_S
from signwire.packs.labels import REST
from signwire.packs.pack import Pack
from signwire_classifier.recogniser import Recogniser
from signwire_classifier.trails import PAIR_ID, Trail, by_label, likeliest_sign, trail_of


class LandmarkReader:
    def __init__(self, pack: Pack, drops: Counter[str]) -> None:
        self._pack, self._drops = pack, drops
        self._recogniser = Recogniser(pack)

    def read(self, hands: Sequence[Hand], time: float) -> list[Reading]:
        followed = []
        for hand in hands:
            if trail := trail_of(hand):
                followed.append((hand, trail))
            else:
                self._drops["malformed" if hand.window else "no window"] += 1
        if self._pack.manifest.hands == 1 or not followed:
            return [self._reading(hand.id, hand, [trail]) for hand, trail in followed]
        # A hand that the tracker has just lost still counts, since one hand often hides the other.
        pair = sorted(followed, key=lambda each: (each[0].landmarks is None, each[1].height))[:2]
        return [self._reading(PAIR_ID, pair[0][0], [pair[0][1], pair[-1][1]])]

    def name(self, hands: Sequence[Floats], crop: Image | None = None) -> tuple[str | None, float]:
        if not len(hands):
            return None, 0.0
        if self._pack.manifest.hands == 2:
            pair = signing_hands(hands, 2)
            points = np.array([[pair[0], pair[-1]]])
        else:
            points = np.array(hands)[:, None]
        shapes, each = self._pack.shapes, self._recogniser.still(points[..., :2])
        return likeliest_sign(shapes, each[each[:, shapes.index(REST)].argmin()])

    def _reading(self, identity: int, hand: Hand, trails: list[Trail]) -> Reading:
        return Reading(
            id=identity,
            moment=float(trails[0].times[-1]) - LAG_S,
            in_view=hand.landmarks is not None,
            height=trails[0].height,
            palm=trails[0].palm,
            probabilities=by_label(self._pack.labels, self._recogniser.moving(trails)),
        )
