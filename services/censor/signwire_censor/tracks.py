"""One hand's recent past: when it made the gesture, and where it was or may have been."""

import math
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from signwire.arrays import Floats
from signwire.hands.geometry import palm_centre, palm_length
from signwire.hands.middle_finger import RUDE
from signwire.hands.tracking.motion import SEARCH_GAP_S
from signwire_censor.boxes import Size, grown, hull, reach_box

# How long before a rude hand is found it may already show, and how long after it is lost.
_LEAD_S, HOLD_S = 0.4, 0.8
EDGE_LEAD_S = 2.0
"""At the picture's edge, the finger can show long before the palm comes in."""
_EDGE_PALMS = 0.3
# A hand that is tracked throughout is covered while it forms the gesture, and while it undoes it.
_FORMING_S, _UNDOING_S = 0.2, 0.3
# Fluent spelling passes through the gesture for a frame, as R turns to O. So a hand must
# make it this long. A frame in which the detector is not sure counts for less.
_EVIDENCE_S = 0.057
_SURE, _UNSURE_SHARE = 0.9, 0.6
_SHORTEST_FRAME_S = 0.02  # So that three frames are enough at any rate.
_STILL_RUDE = 0.15  # What keeps a cover on.
_MARGIN_PALMS = 0.25
_BLUR_S = 0.04  # A moving hand is smeared over one exposure.
# How an unseen hand may stray from its course, or go when it has none. It soon leaves the picture.
_STRAY_PALMS_PER_S, _DART_PALMS_PER_S, _LONGEST_STRAY_S = 4.0, 12.0, 0.2
_SPEED_UP = 1.5


@dataclass(frozen=True)
class _Sight:
    time: float
    landmarks: Floats
    rudeness: float

    def bears_on(self, time: float, size: Size) -> bool:
        box = grown(reach_box(self.landmarks), _EDGE_PALMS * float(palm_length(self.landmarks)))
        at_edge = (box[:2] < 0).any() or (box[2:] > size).any()
        return -(EDGE_LEAD_S if at_edge else _LEAD_S) <= time - self.time <= HOLD_S


@dataclass
class _Span:
    start: float
    end: float

    def covers(self, time: float) -> bool:
        return self.start - _FORMING_S <= time <= self.end + _UNDOING_S


class Track:
    def __init__(self) -> None:
        self._sights: list[_Sight] = []
        self._spans: list[_Span] = []
        self._suspect: _Span | None = None
        self._evidence_s = 0.0
        self._in_view = False

    def see(self, time: float, landmarks: Floats, rudeness: float, frame_s: float) -> None:
        covered = bool(self._sights and self._is_covered(self._sights[-1].time))
        frame_s, self._in_view = max(frame_s, _SHORTEST_FRAME_S), True
        self._sights.append(_Sight(time, landmarks, rudeness))
        if covered and rudeness >= _STILL_RUDE:
            self._spans[-1].end = time
        elif rudeness >= RUDE:
            self._suspect = _Span(self._suspect.start if self._suspect else time, time)
            self._evidence_s += frame_s * (1 if rudeness >= _SURE else _UNSURE_SHARE)
            if self._evidence_s >= _EVIDENCE_S:
                self._convict()
        else:
            self._evidence_s = max(0.0, self._evidence_s - frame_s * _UNSURE_SHARE)
            self._suspect = self._suspect if self._evidence_s else None

    def lose(self) -> None:
        """A hand that was last seen making the gesture gets no benefit of the doubt."""
        if self._in_view and self._suspect and self._suspect.end == self._sights[-1].time:
            self._convict()
        self._in_view, self._suspect, self._evidence_s = False, None, 0.0

    def forget_before(self, time: float) -> bool:
        """Returns whether anything is left."""
        del self._sights[: self._index(time)]
        self._spans = [span for span in self._spans if span.end + _UNDOING_S >= time]
        return bool(self._sights)

    def seen_at(self, time: float) -> Floats | None:
        index = self._index(time)
        found = index < len(self._sights) and self._sights[index].time == time
        return self._sights[index].landmarks if found else None

    def is_rude_at(self, time: float) -> bool:
        seen = self.seen_at(time) is not None
        return seen and self._sights[self._index(time)].rudeness >= RUDE and self._is_covered(time)

    @property
    def is_known(self) -> bool:
        """Whether it has been followed for long enough to be trusted as harmless."""
        return len(self._sights) > 2

    def cover(self, time: float, size: Size) -> tuple[Floats, Floats | None] | None:
        """The margin of its cover at that time, if it needs one, and the core if it is fresh."""
        if not (self._spans or self._suspect):
            return None
        index = self._index(time)
        # With a short delay, a frame is due before a suspicion is settled.
        suspected_s = self._suspect.start if self._suspect else math.inf
        if self.seen_at(time) is not None:
            near = [index]
            covered = self._is_covered(time) or suspected_s <= time
        else:
            around = range(max(0, index - 1), min(index + 1, len(self._sights)))
            near = [i for i in around if self._sights[i].bears_on(time, size)]
            covered = any(self._is_covered(self._sights[i].time) for i in near)
            covered |= suspected_s - SEARCH_GAP_S <= time
        if not (covered and near):
            return None
        nearest = min((self._sights[i] for i in near), key=lambda sight: abs(sight.time - time))
        core = reach_box(nearest.landmarks) if abs(nearest.time - time) <= _UNDOING_S else None
        return hull(self._whereabouts(i, time) for i in near), core

    def _whereabouts(self, index: int, time: float) -> Floats:
        """All that the hand may fill at a time, going by one sight of it and its course then."""
        sight = self._sights[index]
        box, palm = reach_box(sight.landmarks), float(palm_length(sight.landmarks))
        first, *_, last = self._sights[max(0, index - 1) : index + 2] * 2
        course = palm_centre(last.landmarks) - palm_centre(first.landmarks)
        velocity = course / (last.time - first.time or 1)
        unseen_s = time - sight.time
        stray = _DART_PALMS_PER_S if first is last else _STRAY_PALMS_PER_S
        margin = palm * (_MARGIN_PALMS + stray * min(abs(unseen_s), _LONGEST_STRAY_S))
        swept = hull(
            [box, box + np.tile(velocity, 2) * np.clip(unseen_s, -_LEAD_S, HOLD_S) * _SPEED_UP]
        )
        return grown(swept, margin + float(np.hypot(*velocity)) * _BLUR_S)

    def _convict(self) -> None:
        if self._suspect:
            self._spans.append(self._suspect)
        self._suspect, self._evidence_s = None, 0.0

    def _is_covered(self, time: float) -> bool:
        return any(span.covers(time) for span in self._spans)

    def _index(self, time: float) -> int:
        return bisect_left(self._sights, time, key=lambda sight: sight.time)
