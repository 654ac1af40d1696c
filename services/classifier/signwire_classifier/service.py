from collections.abc import Iterator
from functools import lru_cache, partial

from signwire.errors import SignwireError
from signwire.messages import Hands, Message, Prediction
from signwire.packs.labels import REST
from signwire.packs.shelf import Shelf
from signwire.service import Service, Wiring
from signwire.settings import Settings
from signwire_classifier.reader import open_reader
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
        if not isinstance(message, Hands):
            return
        try:
            pack = self._shelf.load(message.alphabet)
            reader = self.reader_of(pack)
        except SignwireError:
            self.drops["bad alphabet"] += 1
            return
        readings = reader.read([message.roi] if message.roi else message.hands, message.time)
        together = message.roi is not None or pack.manifest.hands == 2
        readings = self._veto(readings, message.hands, together)
        in_view = [reading.probabilities for reading in readings if reading.in_view]
        probabilities = min(in_view, key=lambda of: of[REST], default={})
        label, confidence = max(probabilities.items(), key=lambda x: x[1], default=(None, 0.0))
        yield Prediction(
            **message.header(),
            previous=message.previous,
            label=label,
            confidence=confidence,
            probabilities=probabilities,
            hands=readings,
            alphabet=message.alphabet,
        )


def build(settings: Settings) -> Classifier:
    return Classifier(Shelf(settings))
