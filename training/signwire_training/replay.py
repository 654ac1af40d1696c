"""The services' own logic in one process and at full speed, with no bus between them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from signwire.arrays import Floats, Image
from signwire.errors import SignwireError
from signwire.hands.tracking import Tracker, open_tracker
from signwire.messages import Hand, Hands, Header, Message, Word
from signwire.packs.shelf import Shelf
from signwire.recordings import Take, present
from signwire.settings import Settings
from signwire.store import Preferences
from signwire.video.reading import Progress, scan_video
from signwire_assembler.readers import Readers
from signwire_classifier.service import Classifier
from signwire_landmarks.stream import HandStream

# The classifier gains no more from a larger batch. It holds windows and crops, and no frame.
_BATCH_FRAMES = 32


class Moment(NamedTuple):
    """One frame. A picture pack needs its image, or else the crop that a recording kept."""

    time: float
    hands: Sequence[Floats]
    image: Image | None = None
    crop: Image | None = None


class Replay:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        shelf = Shelf(settings)
        self.pack, self._classifier = shelf.load(None), Classifier(shelf)
        self.reader = self._classifier.reader_of(self.pack)
        self._readers = Readers(settings)

    @cached_property
    def tracker(self) -> Tracker:
        return open_tracker(self._settings)

    def video(
        self, path: Path, progress: Progress | None = None, threads: int = 1
    ) -> Iterator[Moment]:
        self.tracker.reset()
        for time, image in scan_video(path, progress, threads):
            hands = [hand.landmarks for hand in self.tracker.track(image, time)]
            yield Moment(time, hands, image if self.pack.reads_crops else None)

    def messages(self, moments: Iterable[Moment]) -> Iterator[Message]:
        """What the classifier and the assembler say of one stream."""
        stream, words = (
            HandStream(self.pack, self._settings.roi),
            self._readers.open(Preferences()),
        )
        tracked = (self._hands(stream, seq, Moment(*each)) for seq, each in enumerate(moments))
        waiting = chain(tracked, stream.linger())
        while batch := list(islice(waiting, _BATCH_FRAMES)):
            for prediction in self._classifier.handle_all(batch, batch[-1].time):
                yield prediction
                yield from words.read(prediction)
        if stream.last:
            yield from words.finish(stream.last.header())

    def words(self, moments: Iterable[Moment]) -> list[Word]:
        return [message for message in self.messages(moments) if isinstance(message, Word)]

    def _hands(self, stream: HandStream, seq: int, moment: Moment) -> Hands:
        header = Header(session=self._settings.session, stream=0, seq=seq, time=moment.time)
        message = stream.hands(header, moment.hands, moment.image)
        if not self.pack.reads_crops or moment.image is not None:
            return message
        if moment.crop is None:
            raise SignwireError(
                f"The pack {self._settings.alphabet} reads pictures, and the recording has no crops"
            )
        return replace(message, hands=_with_recorded(moment.crop, message.hands))


def _with_recorded(crop: Image, hands: list[Hand]) -> list[Hand]:
    """A recording keeps the crop of its highest hand, or of one that the tracker did not find."""
    if not crop.any():
        return hands
    untracked = Hand(id=0, box=(0, 0, len(crop), len(crop)), landmarks=None)
    highest = min((h for h in hands if h.box), key=lambda h: h.box[1] if h.box else 0, default=None)
    return [replace(highest or untracked, crop=crop.tobytes())]


def take_moments(take: Take) -> Iterator[Moment]:
    for index, hands in enumerate(take.xyz):
        crop = None if take.crops is None else take.crops[index]
        yield Moment(index / take.fps if index else 0.0, present(hands), crop=crop)


def spoken_text(words: Iterable[Word]) -> str:
    return " ".join(word.text for word in words if not word.unsure)
