"""What both back ends share about still pictures."""

from collections.abc import Iterable

from signwire.hands.geometry import Sighting, palm_length


def by_prominence(hands: Iterable[Sighting]) -> list[Sighting]:
    return sorted(hands, key=lambda hand: -float(palm_length(hand.landmarks)))
