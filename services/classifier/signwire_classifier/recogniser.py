"""A landmark pack's networks, from landmarks to a probability for each label."""

from collections.abc import Sequence

import numpy as np

from signwire.arrays import Floats
from signwire.blocks import BlockNetwork
from signwire.hands.geometry import INDEX_TIP, LITTLE_TIP
from signwire.hands.window import Trail
from signwire.inference import openvino, read_graph
from signwire.packs import manifest
from signwire.packs.features import JUDGED, LAG_S, MOTION_MIRROR, RATE_HZ, TAPS, motion_features
from signwire.packs.gestures import GESTURE_TIMES_S, gesture_features
from signwire.packs.labels import BETWEEN, REPEAT, REST
from signwire.packs.pack import Pack
from signwire.packs.pairs import together_features
from signwire.packs.strip import LEAST_REACH_PALMS, STRIP_TIMES_S, draw_strips, reach

_TAP_TIMES_S = TAPS / RATE_HZ - LAG_S
# Each hand is read as it is and mirrored, so that either hand gives the same answer.
_BOTH_HANDS = np.array([np.ones_like(MOTION_MIRROR), MOTION_MIRROR])[:, None]
_PHASE_ROWS = 8  # Four hands, which cost the phase network little more than one does.
# The stroke network costs as much as the others together. It is not asked about a hand that has
# lately had less than this chance of any shape on the way to or from a stroke,
_LEAST_LIKENESS = 0.02
# nor about the mirror image of a hand that it gives less than this chance of any stroke.
_LEAST_STROKE = 0.005


class Recogniser:
    def __init__(self, pack: Pack) -> None:
        self._pack, strokes, gestures = pack, pack.manifest.strokes, pack.manifest.gestures
        self._yields_to = np.array(
            [np.isin(pack.labels, [*s.before, *s.after, BETWEEN, REPEAT, REST]) for s in strokes]
        )
        on_the_way = [shape for stroke in strokes for shape in (*stroke.before, *stroke.after)]
        self._stroke_shapes = np.isin(pack.shapes, on_the_way).astype(np.float32)
        self._stroke_places = [pack.labels.index(stroke.letter) for stroke in strokes]
        self._gesture_places = [pack.labels.index(gesture.letter) for gesture in gestures]
        self._slots = np.eye(manifest.PHASE_SLOTS, dtype=np.float32)[pack.manifest.slots]
        self._rest = pack.shapes.index(REST)

        hand = np.ones((len(TAPS), 21, 2), np.float32)
        shapes = together_features(np.stack([hand] * pack.manifest.hands, axis=1))
        slots = np.ones((_PHASE_ROWS, len(TAPS), manifest.PHASE_SLOTS), np.float32)
        motion = np.array([motion_features(hand, hand[:, 0, 0])] * _PHASE_ROWS)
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
        return self._shape_network(together_features(points))

    def moving(self, subjects: Sequence[Sequence[Trail]]) -> Floats:
        """Probabilities over the pack's `labels`, for the moment `LAG_S` before the trails end.

        Each subject is one hand's trail, or two. Both give the shape, and the first says whether
        it is held.
        """
        count, leads = len(subjects), [trails[0] for trails in subjects]
        times = [lead.times[-1] + _TAP_TIMES_S for lead in leads]
        taps = np.array(
            [[trail.at(at) for trail in trails] for trails, at in zip(subjects, times, strict=True)]
        )
        in_view = np.array([lead.in_view(at) for lead, at in zip(leads, times, strict=True)])
        shapes = self.still(taps.swapaxes(1, 2).reshape(count * len(TAPS), -1, 21, 2))
        shapes = shapes.reshape(count, len(TAPS), -1)
        phases = self._phases(shapes, motion_features(taps[:, 0], in_view))
        probabilities = np.zeros((count, len(self._pack.labels)))
        between = len(self._pack.shapes)
        probabilities[:, :between] = phases[:, :1] * shapes[:, JUDGED]
        probabilities[:, between : between + 2] = phases[:, 1:3]
        probabilities[:, self._rest] += phases[:, 3]
        if self._stroke_places:
            self._add_strokes(probabilities, leads, shapes)
        if self._gesture_places:
            self._add_gestures(probabilities, subjects)
        return probabilities

    def _phases(self, shapes: Floats, motion: Floats) -> Floats:
        """Each hand's chances of being held, between signs, repeating and at rest."""
        both = (motion[:, None] * _BOTH_HANDS).reshape(-1, *motion.shape[1:])
        each = self._phase_network((shapes @ self._slots).repeat(2, axis=0), both)
        return (each[::2] + each[1::2]) / 2

    def _add_strokes(self, probabilities: Floats, trails: Sequence[Trail], shapes: Floats) -> None:
        (alike,) = ((shapes @ self._stroke_shapes).max(axis=1) >= _LEAST_LIKENESS).nonzero()
        if not len(alike):
            return
        points = np.array([trails[i].at(trails[i].times[-1] + STRIP_TIMES_S) for i in alike])
        (moved,) = (reach(points) >= LEAST_REACH_PALMS).nonzero()
        if not len(moved):
            return
        strokes = np.zeros((len(trails), len(self._stroke_places), 1))
        strokes[alike[moved], :, 0] = self._strokes(points.take(moved, 0))[:, :-1]
        # A trail outlasts its stroke, so a stroke takes nothing from an unlike letter.
        taken = strokes * self._yields_to * probabilities[:, None]
        probabilities -= taken.sum(axis=1)
        probabilities[:, self._stroke_places] += taken.sum(axis=2)

    def _strokes(self, points: Floats) -> Floats:
        """Either hand is first turned to face the same way, so that both are asked alike."""
        across = points[..., 0]
        now = across[:, 0, -1]
        across *= np.copysign(1, now[:, INDEX_TIP] - now[:, LITTLE_TIP])[:, None, None, None]
        chances = self._stroke_network(draw_strips(points))
        (likely,) = (chances[:, -1] <= 1 - _LEAST_STROKE).nonzero()
        if len(likely):
            across *= -1
            chances[likely] += self._stroke_network(draw_strips(points.take(likely, 0)))
            chances[likely] /= 2
        return chances

    def _add_gestures(self, probabilities: Floats, subjects: Sequence[Sequence[Trail]]) -> None:
        spans = [t.at(t.times[-1] + GESTURE_TIMES_S) for trails in subjects for t in trails]
        each = self._gesture_network(gesture_features(np.concatenate(spans)))
        each = each.reshape(len(subjects), -1, each.shape[-1])
        best = each[np.arange(len(each)), each[..., -1].argmin(axis=1)]
        probabilities *= best[:, -1:]
        probabilities[:, self._gesture_places] += best[:, :-1]

    def _open(self, name: str, outputs: int, *block: Floats) -> BlockNetwork:
        """Its shapes are checked against a sample block, since OpenVINO can crash on a misfit."""
        graph = read_graph(self._pack.folder / name)
        wanted = [*(each.shape for each in block), (len(block[0]), outputs)]
        ends = [end.get_partial_shape() for end in (*graph.inputs, *graph.outputs)]
        if len(ends) != len(wanted) or not all(
            end.compatible(openvino.PartialShape(shape))
            for end, shape in zip(ends, wanted, strict=True)
        ):
            raise self._pack.damaged(f"{name} does not match {manifest.MANIFEST}")
        return BlockNetwork(graph, len(block[0]))
