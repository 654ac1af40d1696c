"""Compares hands that were seen in the same picture."""

from collections.abc import Iterable

import numpy as np

from signwire.hands.geometry import Sighting, palm_length


def by_prominence(hands: Iterable[Sighting]) -> list[Sighting]:
    return sorted(hands, key=lambda hand: -float(palm_length(hand.landmarks)))


def palms_apart(hand: Sighting, other: Sighting) -> float:
    """The mean distance between like landmarks, in lengths of the other's palm."""
    distances = np.linalg.norm((hand.landmarks - other.landmarks)[:, :2], axis=1)
    return float(distances.mean() / palm_length(other.landmarks))
