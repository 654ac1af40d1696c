from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from operator import itemgetter

from signwire.errors import SignwireError
from signwire.messages import Hands, Message, Prediction, Reading
from signwire.packs.labels import REST
from signwire.packs.shelf import Shelf
from signwire.service import Service, Wiring
from signwire.settings import Settings
from signwire_classifier.reader import open_reader
from signwire_classifier.trails import scene_of
from signwire_classifier.veto import Veto

_KEPT_PACKS = 16


class Classifier(Service):
    wiring = Wiring(works_as="classifier")

    def __init__(self, shelf: Shelf) -> None:
        super().__init__()
        self._shelf, self._veto = shelf, Veto()
        self.reader_of = lru_cache(_KEPT_PACKS)(partial(open_reader, drops=self.drops))
        self.reader_of(shelf.load(None))

    def handle(self, message: Message, now: float) -> Iterator[Prediction]:
        return self.handle_all([message], now)

    def handle_all(self, messages: Sequence[Message], now: float) -> Iterator[Prediction]:
        """The predictions come in the order of their messages, and none depends on another."""
        frames = [message for message in messages if isinstance(message, Hands)]
        readings = {
            alphabet: iter(self._read(alphabet, [f for f in frames if f.alphabet == alphabet]))
            for alphabet in {frame.alphabet for frame in frames}
        }
        for frame in frames:
            if (read := next(readings[frame.alphabet], None)) is not None:
                yield _prediction(frame, read)

    def _read(self, alphabet: str | None, frames: Sequence[Hands]) -> list[list[Reading]]:
        """Each frame's readings, or nothing if the alphabet cannot be opened."""
        try:
            pack = self._shelf.load(alphabet)
            reader = self.reader_of(pack)
        except SignwireError:
            self.drops["bad alphabet"] += len(frames)
            return []
        scenes = [scene_of(frame.time, frame.hands) for frame in frames]
        readings = reader.read(
            [
                scene_of(frame.time, [frame.roi]) if frame.roi else scene
                for frame, scene in zip(frames, scenes, strict=True)
            ]
        )
        together = [frame.roi is not None or pack.manifest.hands == 2 for frame in frames]
        self._veto(readings, scenes, together)
        return readings


def _prediction(frame: Hands, readings: list[Reading]) -> Prediction:
    in_view = [reading.probabilities for reading in readings if reading.in_view]
    probabilities = min(in_view, key=itemgetter(REST), default={})
    label, confidence = max(probabilities.items(), key=itemgetter(1), default=(None, 0.0))
    return Prediction(
        **frame.header(),
        previous=frame.previous,
        label=label,
        confidence=confidence,
        probabilities=probabilities,
        hands=readings,
        alphabet=frame.alphabet,
    )


def build(settings: Settings) -> Classifier:
    return Classifier(Shelf(settings))
