"""The services' own logic in one process and at full speed, with no bus between them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np

from signwire.arrays import Floats
from signwire.hands.tracking import Tracker, open_tracker
from signwire.messages import Header, Message, Word
from signwire.packs.pack import load_pack
from signwire.packs.shelf import Shelf
from signwire.recordings import Take
from signwire.settings import Settings
from signwire.video.reading import read_video
from signwire_assembler.correction import build_corrector
from signwire_assembler.stream import WordStream
from signwire_classifier.recogniser import Recogniser
from signwire_classifier.service import Classifier
from signwire_landmarks.stream import HandStream

Moment = tuple[float, Sequence[Floats]]
"""A frame's time, and the landmarks of each hand in it."""


class Replay:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.pack = load_pack(settings.alphabet)
        self.recogniser = Recogniser(self.pack)
        self._classifier = Classifier(Shelf(settings))
        self._corrector = build_corrector(self.pack, settings)

    @cached_property
    def tracker(self) -> Tracker:
        return open_tracker(self._settings)

    def video(self, path: Path) -> Iterator[Moment]:
        self.tracker.reset()
        for time, image in read_video(path):
            yield time, [hand.landmarks for hand in self.tracker.track(image, time)]

    def messages(self, moments: Iterable[Moment]) -> Iterator[Message]:
        """What the classifier and the assembler say of one stream."""
        stream, words = HandStream(), WordStream(self.pack, self._corrector)
        session = self._settings.session
        tracked = (
            stream.hands(Header(session=session, stream=0, seq=seq, time=time), found)
            for seq, (time, found) in enumerate(moments)
        )
        for hands in chain(tracked, stream.linger()):
            for prediction in self._classifier.handle(hands, hands.time):
                yield prediction
                yield from words.read(prediction)
        if stream.last:
            yield from words.finish(stream.last.header())

    def words(self, moments: Iterable[Moment]) -> list[Word]:
        return [message for message in self.messages(moments) if isinstance(message, Word)]


def take_moments(take: Take) -> Iterator[Moment]:
    for index, hands in enumerate(take.xyz):
        time = index / take.fps if index else 0.0
        yield time, [hand for hand in hands if np.isfinite(hand[:, :2]).all()]


def spoken_text(words: Iterable[Word]) -> str:
    return " ".join(word.text for word in words if not word.unsure)
