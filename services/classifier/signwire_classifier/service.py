from collections.abc import Iterator

from signwire.messages import Hands, Message, Prediction
from signwire.packs.labels import REST
from signwire.packs.pack import Pack, load_pack
from signwire.service import Service, Wiring
from signwire.settings import Settings
from signwire_classifier.reader import open_reader


class Classifier(Service):
    wiring = Wiring(works_as="classifier")

    def __init__(self, pack: Pack) -> None:
        super().__init__()
        self.reader = open_reader(pack, self.drops)

    def handle(self, message: Message, now: float) -> Iterator[Prediction]:
        if not isinstance(message, Hands):
            return
        readings = self.reader.read(message.hands, message.time)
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
        )


def build(settings: Settings) -> Classifier:
    return Classifier(load_pack(settings.alphabet))
