"""The default tracker. It follows each hand from frame to frame, and seldom searches."""

import math
from collections.abc import Iterable
from dataclasses import replace

from signwire.arrays import Image
from signwire.hands.geometry import Sighting
from signwire.hands.tracking.comparing import by_prominence, palms_apart
from signwire.hands.tracking.motion import SEARCH_GAP_S, Lookout
from signwire.hands.tracking.networks import LandmarkReader, PalmDetector
from signwire.hands.tracking.regions import Region

# A palm whose region overlaps a known hand's by this much is that hand.
_KNOWN_OVERLAP = 0.5
# Two readings this close on average, in palms, are of one hand.
_SAME_HAND_PALMS = 0.4
# A hand whose region has slid or grown past this overlap may have had its fingers cut off.
_FRAMED_OVERLAP = 0.65
# The palm network expects room around a hand. Stills are tried at these sizes of the picture.
_STILL_SCALES = (1.0, 1.6, 2.4)


class FastTracker:
    """An eager one, for when time allows, puts off no search and tries doubtful palms."""

    def __init__(
        self, detect: PalmDetector, read: LandmarkReader, max_hands: int, *, eager: bool = False
    ) -> None:
        self._eager = eager
        self._search_gap_s = 0.0 if eager else SEARCH_GAP_S
        self._detect, self._read, self._max_hands = detect, read, max_hands
        self._hands: tuple[Sighting, ...] = ()
        self._shape: tuple[int, ...] = ()
        self._time = -math.inf
        self._lookout = Lookout(self._search_gap_s)
        self.searched = True

    def track(self, image: Image, time: float) -> list[Sighting]:
        if image.shape != self._shape:
            self.reset()
        elif time <= self._time:
            self._lookout = Lookout(self._search_gap_s)
        self._shape, self._time = image.shape, time

        hands: list[Sighting] = []
        for before in self._hands:
            hand = self._read_framed(image, Region.around_hand(before.landmarks))
            if hand and _is_new(hand, hands):
                hands.append(hand)
        if len(hands) < len(self._hands):
            self._lookout.report_loss(time)
        has_room = len(hands) < self._max_hands
        if has_room and (area := self._lookout.area_to_search(image, time, hands)):
            hands = self._add_hands(image, self._detect(image, area, self._eager), hands)
        self._hands = tuple(hands)
        self.searched = not (has_room and self._lookout.waiting)
        return hands

    def find(self, image: Image) -> list[Sighting]:
        whole = Region.whole(image)
        for scale in _STILL_SCALES:
            palms = self._detect(image, replace(whole, side=whole.side * scale))
            if hands := self._add_hands(image, palms, []):
                return by_prominence(hands)
        return []

    def reset(self) -> None:
        self._hands, self._lookout = (), Lookout(self._search_gap_s)

    def close(self) -> None:
        """The networks run on the caller's thread, and are freed with this object."""

    def _read_framed(self, image: Image, region: Region) -> Sighting | None:
        """Reads again, from a better region, a hand that has moved far from the middle of this."""
        hand = self._read(image, region)
        if hand:
            better = Region.around_hand(hand.landmarks)
            if better.overlap(region) < _FRAMED_OVERLAP:
                return self._read(image, better) or hand
        return hand

    def _add_hands(
        self, image: Image, palms: Iterable[Region], known: list[Sighting]
    ) -> list[Sighting]:
        hands = list(known)
        for palm in palms:
            if len(hands) == self._max_hands:
                break
            if any(palm.overlap(Region.around_hand(h.landmarks)) > _KNOWN_OVERLAP for h in hands):
                continue
            hand = self._read(image, palm)
            if hand and _is_new(hand, hands):
                hands.append(hand)
        return hands


def _is_new(hand: Sighting, others: Iterable[Sighting]) -> bool:
    return all(palms_apart(hand, other) > _SAME_HAND_PALMS for other in others)
