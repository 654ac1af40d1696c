"""Turns one stream's landmarks, wherever they were found, into its messages."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from signwire.arrays import Floats, Image
from signwire.messages import Hand, Hands, Header
from signwire.packs.cropping import attach_crops
from signwire.packs.features import LAG_S, RATE_HZ
from signwire.packs.pack import Pack
from signwire.packs.pictures.roi import Roi
from signwire_landmarks.following import Follower


class HandStream:
    """A picture pack's hands get crops. With `roi`, such a pack reads that box instead."""

    def __init__(self, pack: Pack, roi: str | None = None) -> None:
        self._follower = Follower()
        self._found: Sequence[Floats] = ()
        self._pack = pack
        self._alphabet: str | None = None
        self._roi = Roi.parse(roi) if roi else None
        self.last: Hands | None = None

    def choose(self, alphabet: str | None, pack: Pack) -> None:
        self._alphabet, self._pack = alphabet, pack

    def hands(
        self,
        header: Header,
        found: Sequence[Floats],
        image: Image | None = None,
        searched: bool = True,
    ) -> Hands:
        self._found = found
        hands, roi = self._follower.follow(header["time"], found), None
        if image is not None and self._pack.reads_crops:
            if self._roi:
                roi = _in_the_box(self._roi, image, header["time"])
            else:
                hands = attach_crops(self._pack, image, hands)
        self.last = Hands(
            **header,
            previous=self.last.seq if self.last else None,
            hands=hands,
            roi=roi,
            searched=searched,
            alphabet=self._alphabet,
        )
        return self.last

    def linger(self) -> Iterator[Hands]:
        """Holds the last frame's hands still. Readings trail frames, and so reach the very end."""
        for _ in range(0 if self._pack.reads_crops else round(LAG_S * RATE_HZ)):
            if self.last and self._found:
                later = replace(self.last, seq=self.last.seq + 1, time=self.last.time + 1 / RATE_HZ)
                yield self.hands(later.header(), self._found, searched=False)


def _in_the_box(roi: Roi, image: Image, time: float) -> Hand:
    crop = roi.crop(image, time)
    if crop is None:
        return Hand(id=0, box=None, landmarks=None)
    return Hand(id=0, box=roi.box_in(image), landmarks=None, crop=crop.tobytes())
