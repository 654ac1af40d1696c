"""What reads a pack, whatever its model."""

from collections import Counter
from collections.abc import Sequence
from typing import Protocol

from signwire.arrays import Floats, Image
from signwire.messages import Reading
from signwire.packs.pack import Pack
from signwire_classifier.landmark_reader import LandmarkReader
from signwire_classifier.trails import Scene


class Reader(Protocol):
    def read(self, scenes: Sequence[Scene]) -> list[list[Reading]]:
        """For each scene, one reading for each hand, or one in all if the pack is two-handed."""

    def name(self, hands: Sequence[Floats], crop: Image | None = None) -> tuple[str | None, float]:
        """The label of a still picture and its probability. None if there is no hand to read."""


def open_reader(pack: Pack, drops: Counter[str] | None = None) -> Reader:
    """Hands that cannot be read are counted in `drops`, by reason."""
    drops = Counter() if drops is None else drops
    if not pack.reads_crops:
        return LandmarkReader(pack, drops)
    from signwire_classifier.crop_reader import CropReader  # It loads OpenCV.

    return CropReader(pack, drops)
