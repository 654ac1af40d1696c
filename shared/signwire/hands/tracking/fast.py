"""The default tracker. It follows each hand from frame to frame, and seldom searches."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from signwire.arrays import Image
from signwire.hands.geometry import Sighting
from signwire.hands.tracking.carrying import Snapshot, agree
from signwire.hands.tracking.comparing import by_prominence, palms_apart
from signwire.hands.tracking.motion import Lookout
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
# A closer look at a doubtful palm takes in this many times the region of its hand.
_CLOSER_SCALE = 2.5
# A new hand is read in every frame for this long, since its first readings may agree and be wrong.
_SETTLING_S = 0.15


@dataclass(frozen=True)
class _Followed:
    hand: Sighting
    found_s: float
    snapshot: Snapshot | None = None  # Of a reading that may be carried forward.


class FastTracker:
    """An eager one, for when time allows, spares no reading or search, and tries doubtful palms."""

    def __init__(
        self, detect: PalmDetector, read: LandmarkReader, max_hands: int, *, eager: bool = False
    ) -> None:
        self._eager = eager
        self._detect, self._read, self._max_hands = detect, read, max_hands
        self._followed: list[_Followed] = []
        self._shape: tuple[int, ...] = ()
        self._time = -math.inf
        self._lookout = Lookout(eager=eager)
        self.searched = True

    def track(self, image: Image, time: float) -> list[Sighting]:
        if image.shape != self._shape:
            self.reset()
        elif time <= self._time:
            self._lookout = Lookout(eager=self._eager)
        self._shape, self._time = image.shape, time

        known, self._followed = self._followed, []
        hands: list[Sighting] = []
        for before in known:
            if (followed := self._follow(image, time, before)) and _is_new(followed.hand, hands):
                self._followed.append(followed)
                hands.append(followed.hand)
        if len(hands) < len(known):
            self._lookout.report_loss(time)
        has_room = len(hands) < self._max_hands
        if has_room and (area := self._lookout.area_to_search(image, time, hands)):
            hands = self._search(image, area, hands)
            self._followed += [_Followed(hand, time) for hand in hands[len(self._followed) :]]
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
        self._followed, self._lookout = [], Lookout(eager=self._eager)

    def close(self) -> None:
        """The networks run on the caller's thread, and are freed with this object."""

    def _follow(self, image: Image, time: float, before: _Followed) -> _Followed | None:
        if before.snapshot and (hand := before.snapshot.carry(image, time)):
            return _Followed(hand, before.found_s, before.snapshot)
        if not (hand := self._read_framed(image, Region.around_hand(before.hand.landmarks))):
            return None
        steady = (
            not self._eager and time - before.found_s > _SETTLING_S and agree(before.hand, hand)
        )
        return _Followed(hand, before.found_s, Snapshot(image, time, hand) if steady else None)

    def _read_framed(self, image: Image, region: Region) -> Sighting | None:
        """Reads again, from a better region, a hand that has moved far from the middle of this."""
        hand = self._read(image, region)
        if hand:
            better = Region.around_hand(hand.landmarks)
            if better.overlap(region) < _FRAMED_OVERLAP:
                return self._read(image, better) or hand
        return hand

    def _search(self, image: Image, area: Region, known: list[Sighting]) -> list[Sighting]:
        """Of the doubtful palms that have just moved, the likeliest gets a closer look."""
        if self._eager:
            return self._add_hands(image, self._detect(image, area, eager=True), known)
        likely, doubtful = self._detect.sift(image, area)
        hands = self._add_hands(image, likely, known)
        moving = filter(self._lookout.saw_motion_in, doubtful)
        palm = next((palm for palm in moving if not _is_known(palm, hands)), None)
        if palm and len(hands) < self._max_hands:
            likely, _ = self._detect.sift(image, Region(palm.x, palm.y, palm.side * _CLOSER_SCALE))
            return self._add_hands(image, likely, hands)
        return hands

    def _add_hands(
        self, image: Image, palms: Iterable[Region], known: list[Sighting]
    ) -> list[Sighting]:
        hands = list(known)
        for palm in palms:
            if len(hands) == self._max_hands:
                break
            if _is_known(palm, hands):
                continue
            hand = self._read(image, palm)
            if hand and _is_new(hand, hands):
                hands.append(hand)
        return hands


def _is_known(palm: Region, hands: Iterable[Sighting]) -> bool:
    return any(palm.overlap(Region.around_hand(hand.landmarks)) > _KNOWN_OVERLAP for hand in hands)


def _is_new(hand: Sighting, others: Iterable[Sighting]) -> bool:
    return all(palms_apart(hand, other) > _SAME_HAND_PALMS for other in others)
