from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from signwire.arrays import Floats
from signwire.hands.tracking import Tracker, open_tracker
from signwire.messages import End, Frame, Hands, Header, Message
from signwire.packs.features import LAG_S, RATE_HZ
from signwire.service import Service, Wiring
from signwire.settings import Settings
from signwire.video.frames import image_of
from signwire_landmarks.following import Follower


class HandStream:
    """Turns one stream's landmarks, wherever they were found, into its messages."""

    def __init__(self) -> None:
        self._follower = Follower()
        self._found: Sequence[Floats] = ()
        self.last: Hands | None = None

    def hands(self, header: Header, found: Sequence[Floats]) -> Hands:
        self._found = found
        hands = self._follower.follow(header["time"], found)
        self.last = Hands(**header, previous=self.last.seq if self.last else None, hands=hands)
        return self.last

    def linger(self) -> Iterator[Hands]:
        """Holds the last frame's hands still. Readings trail frames, and so reach the very end."""
        for _ in range(round(LAG_S * RATE_HZ)):
            if self.last and self._found:
                later = replace(self.last, seq=self.last.seq + 1, time=self.last.time + 1 / RATE_HZ)
                yield self.hands(later.header(), self._found)


class Landmarks(Service):
    wiring = Wiring(reads_frames=True)

    def __init__(self, tracker: Tracker) -> None:
        super().__init__()
        self._tracker = tracker
        self._stream = HandStream()

    def handle(self, message: Message, now: float) -> Iterator[Message]:
        if not isinstance(message, Frame | End):
            return
        if self._stream.last and self._stream.last.stream != message.stream:
            self._stream = HandStream()
            self._tracker.reset()
        if isinstance(message, End):
            yield from self._stream.linger()
            # It names the last message that was sent, which is the one to wait for.
            yield replace(message, stage="landmarks", **(self._stream.last or message).header())
            return
        sightings = self._tracker.track(image_of(message), message.time)
        yield self._stream.hands(message.header(), [hand.landmarks for hand in sightings])

    def close(self) -> None:
        self._tracker.close()


def build(settings: Settings) -> Landmarks:
    return Landmarks(open_tracker(settings))
