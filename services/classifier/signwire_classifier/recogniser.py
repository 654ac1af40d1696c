"""A pack's three networks, from landmarks to a probability for each label."""

from collections.abc import Sequence

import numpy as np

from signwire.arrays import Floats
from signwire.hands.window import resample
from signwire.inference import Network
from signwire.packs.features import JUDGED, LAG_S, RATE_HZ, TAPS, motion_features, shape_features
from signwire.packs.labels import BETWEEN, NOT_LETTERS, REPEAT, REST
from signwire.packs.pack import PHASE_NETWORK, SHAPE_NETWORK, STROKE_NETWORK, Pack
from signwire.packs.strip import LEAST_REACH_PALMS, STRIP_TIMES_S, draw_strips, reach

_TIMES_S = np.concatenate([TAPS / RATE_HZ - LAG_S, STRIP_TIMES_S.ravel()])
# Each hand is read as it is and mirrored, so that either hand gives exactly the same answer.
_BOTH_HANDS = np.array([[1, 1], [-1, 1]], np.float32)[:, None, None]
# A still picture is offered as a letter. It gets the likeliest one, unless it is this surely none.
_PLAINLY_NO_LETTER = 0.9


class Recogniser:
    def __init__(self, pack: Pack) -> None:
        self.shapes = pack.manifest.shapes
        self.labels = pack.labels
        still_labels = [label for label in self.labels if label not in pack.moving]
        self._yields_to = np.array(
            [
                np.isin(still_labels, [*stroke.before, *stroke.after, BETWEEN, REPEAT, REST])
                for stroke in pack.manifest.strokes
            ]
        )
        self._rest = self.shapes.index(REST)
        self._shape_network = Network(pack.folder / SHAPE_NETWORK)
        self._phase_network = Network(pack.folder / PHASE_NETWORK)
        self._stroke_network = Network(pack.folder / STROKE_NETWORK)

    def still(self, points: Floats) -> Floats:
        """(n, 21, 2) landmarks to probabilities over `shapes`."""
        return self._shape_network(shape_features(points))[0]

    def name(self, hands: Sequence[Floats]) -> tuple[str | None, float]:
        """The label of a still picture's hands, from the one that is likeliest to be signing."""
        if not len(hands):
            return None, 0.0
        probabilities = self.still(np.array(hands)[..., :2])
        signing = probabilities[probabilities[:, self._rest].argmin()]
        offered = np.isin(self.shapes, NOT_LETTERS, invert=True) | (signing > _PLAINLY_NO_LETTER)
        best = int((signing * offered).argmax())
        return self.shapes[best], float(signing[best])

    def moving(self, times: Floats, points: Floats) -> Floats:
        """A window to probabilities over `labels`, for the moment `LAG_S` before its end."""
        sampled, in_view = resample(times, points, times[-1] + _TIMES_S)
        taps, strip = sampled[: len(TAPS)], sampled[len(TAPS) :] * _BOTH_HANDS
        shapes = self.still(taps)
        motion = motion_features(taps * _BOTH_HANDS, np.tile(in_view[: len(TAPS)], (2, 1)))
        held, between, repeat, rest = self._phase_network(np.stack([shapes] * 2), motion)[0].mean(0)
        still = np.append(held * shapes[JUDGED], [between, repeat])
        still[self._rest] += rest
        strip = strip.reshape(2, *STRIP_TIMES_S.shape, 21, 2)
        if reach(strip[:1])[0] < LEAST_REACH_PALMS:
            return np.append(still, np.zeros(len(self._yields_to)))
        strokes = self._stroke_network(draw_strips(strip))[0].mean(axis=0)
        # A trail outlasts its stroke, so a stroke takes nothing from an unlike letter that is held.
        taken = strokes[:-1, None] * self._yields_to * still
        return np.append(still - taken.sum(axis=0), taken.sum(axis=1))
