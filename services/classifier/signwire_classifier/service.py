from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from signwire.errors import SignwireError
from signwire.hands.geometry import palm_centre, palm_length
from signwire.hands.window import unpack_window
from signwire.messages import MAX_PIXELS, Hand, Hands, Message, Prediction, Reading
from signwire.packs.features import LAG_S
from signwire.packs.labels import REST
from signwire.packs.shelf import Shelf
from signwire.service import Service, Wiring
from signwire.settings import Settings
from signwire_classifier.recogniser import Recogniser
from signwire_classifier.veto import Veto

_KEPT_PACKS = 8


class Classifier(Service):
    wiring = Wiring(works_as="classifier")

    def __init__(self, shelf: Shelf) -> None:
        super().__init__()
        self._recogniser_of = lru_cache(_KEPT_PACKS)(lambda name: Recogniser(shelf.load(name)))
        self._recogniser = self._recogniser_of(None)
        self._veto = Veto()

    def handle(self, message: Message, now: float) -> Iterator[Prediction]:
        if not isinstance(message, Hands):
            return
        try:
            self._recogniser = self._recogniser_of(message.alphabet)
        except SignwireError:
            self.drops["unknown alphabet"] += 1
            return
        readings = [reading for hand in message.hands if (reading := self._read(hand))]
        readings = self._veto(readings, message.hands)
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

    def _read(self, hand: Hand) -> Reading | None:
        if hand.window is None:
            self.drops["no window"] += 1
            return None
        times, points = unpack_window(hand.window)
        seen = points[np.isfinite(points).all(axis=(1, 2))]
        if not len(seen) or np.abs(seen).max() > MAX_PIXELS / 10:
            self.drops["malformed"] += 1
            return None
        probabilities = self._recogniser.moving(times, points).clip(0, 1).round(5).tolist()
        return Reading(
            id=hand.id,
            moment=float(times[-1]) - LAG_S,
            in_view=hand.landmarks is not None,
            height=float(palm_centre(seen[-1])[1]),
            palm=float(palm_length(seen[-1])),
            probabilities=dict(zip(self._recogniser.labels, probabilities, strict=True)),
        )


def build(settings: Settings) -> Classifier:
    return Classifier(Shelf(settings))
