"""Which hands a picture pack's crops show. Training and serving both cut them here."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from signwire.arrays import Floats, Image
from signwire.hands.geometry import palm_centre
from signwire.messages import Hand
from signwire.packs.pack import Pack
from signwire.packs.pictures.crops import hand_crop, outlined_crop, whole_crop


def signing_hands(hands: Sequence[Floats], count: int) -> list[Floats]:
    """The highest, since a hand that is not signing hangs or lies lower."""
    return sorted(hands, key=lambda hand: float(palm_centre(hand)[1]))[:count]


def crop_of(image: Image, hands: Sequence[Floats], count: int) -> Image | None:
    """A frame's one crop, of its `count` signing hands."""
    return hand_crop(image, signing_hands(hands, count)) if hands else None


def still_crop(image: Image, hands: Sequence[Floats], count: int, whole: bool) -> Image | None:
    """A picture is offered as a sign, so a hand that is not tracked is sought by its outline."""
    if whole:
        return whole_crop(image)
    return crop_of(image, hands, count) if hands else outlined_crop(image)


def attach_crops(pack: Pack, image: Image, hands: Sequence[Hand]) -> list[Hand]:
    """Gives a crop to each hand in view. A two-handed pack's shows both hands."""
    if not pack.reads_crops:
        return list(hands)
    seen = {hand.id: np.array(hand.landmarks) for hand in hands if hand.landmarks}
    pair = signing_hands(list(seen.values()), 2) if pack.manifest.hands == 2 else None
    crops = {key: hand_crop(image, pair or [own]).tobytes() for key, own in seen.items()}
    return [replace(hand, crop=crops.get(hand.id)) for hand in hands]
