"""Turns one stream's landmarks, wherever they were found, into its messages."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from signwire.arrays import Floats
from signwire.messages import Hands, Header
from signwire.packs.features import LAG_S, RATE_HZ
from signwire_landmarks.following import Follower


class HandStream:
    def __init__(self) -> None:
        self._follower = Follower()
        self._found: Sequence[Floats] = ()
        self.last: Hands | None = None
        self.alphabet: str | None = None

    def hands(self, header: Header, found: Sequence[Floats], searched: bool = True) -> Hands:
        self._found = found
        self.last = Hands(
            **header,
            previous=self.last.seq if self.last else None,
            hands=self._follower.follow(header["time"], found),
            searched=searched,
            alphabet=self.alphabet,
        )
        return self.last

    def linger(self) -> Iterator[Hands]:
        """Holds the last frame's hands still. Readings trail frames, and so reach the very end."""
        for _ in range(round(LAG_S * RATE_HZ)):
            if self.last and self._found:
                later = replace(self.last, seq=self.last.seq + 1, time=self.last.time + 1 / RATE_HZ)
                yield self.hands(later.header(), self._found, searched=False)
