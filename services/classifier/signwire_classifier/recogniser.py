"""A landmark pack's networks, from landmarks to a probability for each label."""

from collections.abc import Sequence

import numpy as np

from signwire.arrays import Floats
from signwire.hands.window import resample
from signwire.inference import Network, openvino, read_graph
from signwire.packs import manifest
from signwire.packs.features import JUDGED, LAG_S, RATE_HZ, TAPS, motion_features
from signwire.packs.gestures import GESTURE_TIMES_S, gesture_features
from signwire.packs.labels import BETWEEN, REPEAT, REST
from signwire.packs.pack import Pack
from signwire.packs.pairs import together_features
from signwire.packs.strip import LEAST_REACH_PALMS, STRIP_TIMES_S, draw_strips, reach
from signwire_classifier.trails import Trail

_TAP_TIMES_S = TAPS / RATE_HZ - LAG_S
_TIMES_S = np.concatenate([_TAP_TIMES_S, STRIP_TIMES_S.ravel()])
# Each hand is read as it is and mirrored, so that either hand gives exactly the same answer.
_BOTH_HANDS = np.array([[1, 1], [-1, 1]], np.float32)[:, None, None]


class Recogniser:
    def __init__(self, pack: Pack) -> None:
        self._pack, strokes, gestures = pack, pack.manifest.strokes, pack.manifest.gestures
        self._yields_to = np.array(
            [np.isin(pack.labels, [*s.before, *s.after, BETWEEN, REPEAT, REST]) for s in strokes]
        )
        self._stroke_places = [pack.labels.index(stroke.letter) for stroke in strokes]
        self._gesture_places = [pack.labels.index(gesture.letter) for gesture in gestures]
        self._slots = np.eye(manifest.PHASE_SLOTS, dtype=np.float32)[pack.manifest.slots]
        self._rest = pack.shapes.index(REST)

        hand = np.ones((1, len(TAPS), 21, 2), np.float32)
        shapes = together_features(hand[:, : pack.manifest.hands])
        slots = np.ones((1, len(TAPS), manifest.PHASE_SLOTS), np.float32)
        motion = motion_features(hand, hand[..., 0, 0])
        self._shape_network = self._open(manifest.SHAPE_NETWORK, len(pack.shapes), shapes)
        self._phase_network = self._open(manifest.PHASE_NETWORK, 4, slots, motion)
        if strokes:
            strip = draw_strips(np.ones((1, *STRIP_TIMES_S.shape, 21, 2)))
            self._stroke_network = self._open(manifest.STROKE_NETWORK, len(strokes) + 1, strip)
        if gestures:
            spans = gesture_features(np.ones((*GESTURE_TIMES_S.shape, 21, 2)))
            self._gesture_network = self._open(manifest.GESTURE_NETWORK, len(gestures) + 1, spans)

    def still(self, points: Floats) -> Floats:
        """(n, hands, 21, 2) landmarks to probabilities over the pack's `shapes`."""
        return self._shape_network(together_features(points))[0]

    def moving(self, trails: Sequence[Trail]) -> Floats:
        """Probabilities over the pack's `labels`, for the moment `LAG_S` before the trails end.

        Of two hands, both give the shape, and the first says whether it is held.
        """
        now = trails[0].times[-1]
        sampled, in_view = resample(trails[0].times, trails[0].points, now + _TIMES_S)
        taps = sampled[: len(TAPS)]
        others = [resample(t.times, t.points, now + _TAP_TIMES_S)[0] for t in trails[1:]]
        shapes = self.still(np.stack([taps, *others], axis=1))
        motion = motion_features(taps * _BOTH_HANDS, np.tile(in_view[: len(TAPS)], (2, 1)))
        phases = self._phase_network(np.stack([shapes @ self._slots] * 2), motion)[0]
        held, between, repeat, rest = phases.mean(axis=0)
        moving = np.zeros(len(self._pack.moving))
        probabilities = np.concatenate([held * shapes[JUDGED], [between, repeat], moving])
        probabilities[self._rest] += rest
        if self._stroke_places:
            self._add_strokes(probabilities, sampled[len(TAPS) :])
        if self._gesture_places:
            self._add_gestures(probabilities, trails)
        return probabilities

    def _add_strokes(self, probabilities: Floats, sampled: Floats) -> None:
        strip = (sampled * _BOTH_HANDS).reshape(2, *STRIP_TIMES_S.shape, 21, 2)
        if reach(strip[:1])[0] >= LEAST_REACH_PALMS:
            strokes = self._stroke_network(draw_strips(strip))[0].mean(axis=0)
            # A trail outlasts its stroke, so a stroke takes nothing from an unlike letter.
            taken = strokes[:-1, None] * self._yields_to * probabilities
            probabilities -= taken.sum(axis=0)
            probabilities[self._stroke_places] += taken.sum(axis=1)

    def _add_gestures(self, probabilities: Floats, trails: Sequence[Trail]) -> None:
        spans = [resample(t.times, t.points, t.times[-1] + GESTURE_TIMES_S)[0] for t in trails]
        each = self._gesture_network(gesture_features(np.concatenate(spans)))[0]
        best = each[each[:, -1].argmin()]
        probabilities *= best[-1]
        probabilities[self._gesture_places] += best[:-1]

    def _open(self, name: str, outputs: int, *inputs: Floats) -> Network:
        """Its shapes are checked against sample inputs, since OpenVINO can crash on a misfit."""
        graph = read_graph(self._pack.folder / name)
        wanted = [*(each.shape[1:] for each in inputs), (outputs,)]
        ends = [end.get_partial_shape() for end in (*graph.inputs, *graph.outputs)]
        if len(ends) != len(wanted) or not all(
            end.compatible(openvino.PartialShape([-1, *shape]))
            for end, shape in zip(ends, wanted, strict=True)
        ):
            raise self._pack.damaged(f"{name} does not match {manifest.MANIFEST}")
        return Network(graph)
