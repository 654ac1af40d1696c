"""Reads hands by their crops. It needs only a hand's id, box and crop."""

from collections import Counter
from collections.abc import Sequence
from typing import cast

import numpy as np

from signwire.arrays import Floats, Image
from signwire.hands.geometry import palm_centre
from signwire.hands.window import Trail
from signwire.messages import MAX_PIXELS, Hand, Reading
from signwire.packs.labels import BETWEEN, REPEAT
from signwire.packs.pack import Pack
from signwire.packs.pictures.crops import CROP_PX
from signwire.packs.pictures.reading import PictureModel, PictureReader
from signwire_classifier.trails import PAIR_ID, Scene, by_label, heights_and_palms, likeliest_sign

# A box round a hand is about this many palms long, between a fist's and an open hand's.
_BOX_PALMS = 1.6
# A crop does not show movement, so a window is used if there is one. A palm that has crossed the
# last moments at this speed is as likely to be moving as held.
_LATELY_S, _MOVING_PALMS_PER_S = 0.2, 0.8
_BENDING_PALMS = 0.35  # The same, for how far a finger has moved on the hand in that time.


class CropReader:
    def __init__(self, pack: Pack, drops: Counter[str]) -> None:
        self._pack, self._drops = pack, drops
        self._model = PictureReader(pack.folder, cast(PictureModel, pack.manifest.model))
        if self._model.label_count != len(pack.shapes):
            raise pack.damaged("its labels do not match its model")
        self._between, self._repeat = pack.labels.index(BETWEEN), pack.labels.index(REPEAT)

    def read(self, scenes: Sequence[Scene]) -> list[list[Reading]]:
        return [self._readings(scene) for scene in scenes]

    def name(self, hands: Sequence[Floats], crop: Image | None = None) -> tuple[str | None, float]:
        if crop is None:
            return None, 0.0
        return likeliest_sign(self._pack.shapes, self._model([crop])[0])

    def _readings(self, scene: Scene) -> list[Reading]:
        usable = [(h, t) for h, t in scene.hands if not h.box or len(h.crop or b"") == CROP_PX**2]
        if len(usable) < len(scene.hands):
            self._drops["no crop"] += len(scene.hands) - len(usable)
        if self._pack.manifest.hands == 1 or not usable:
            return [self._reading(hand.id, hand, trail, scene.time) for hand, trail in usable]
        highest = min(usable, key=lambda each: each[0].box[1] if each[0].box else np.inf)
        return [self._reading(PAIR_ID, *highest, scene.time)]

    def _reading(self, identity: int, hand: Hand, trail: Trail | None, time: float) -> Reading:
        left, top, right, bottom = hand.box or (0, 0, 0, 0)
        if trail:
            ((height, palm),) = heights_and_palms([trail])
        else:
            extent = max(right - left, bottom - top, 0)
            height, palm = (top + bottom) / 2, min(extent / _BOX_PALMS, MAX_PIXELS)
        probabilities = np.zeros(len(self._pack.labels))
        if hand.box and hand.crop:
            crop = np.frombuffer(hand.crop, np.uint8).reshape(CROP_PX, CROP_PX)
            moving, sideways = _movement(trail, palm) if trail else (0, 0)
            probabilities[: len(self._pack.shapes)] = (1 - moving) * self._model([crop])[0]
            probabilities[[self._repeat, self._between]] = (
                moving * sideways,
                moving * (1 - sideways),
            )
        else:
            probabilities[self._between] = 1
        return Reading(
            id=identity,
            moment=time,
            in_view=hand.box is not None,
            height=height,
            palm=palm,
            probabilities=by_label(self._pack.labels, probabilities[None])[0],
        )


def _movement(trail: Trail, palm: float) -> tuple[float, float]:
    """The chance that the hand is moving, and the share of that which is a doubling's slide."""
    points = trail.at(trail.times[-1] - np.array([_LATELY_S, 0]))
    before, now = palm_centre(points).astype(float)
    across, down = np.square((now - before) / (palm + 1e-6) / _LATELY_S / _MOVING_PALMS_PER_S)
    shapes = (points - np.array([before, now])[:, None]) / (palm + 1e-6)
    bending = np.square(np.hypot(*(shapes[1] - shapes[0]).T).max() / _BENDING_PALMS)
    odds = (across + down + bending) ** 2
    return odds / (1 + odds), across / (across + down + bending + 1e-9)
