"""Decides a video's covers. It is told of the hands some way ahead of the frame that it covers."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from signwire.hands.middle_finger import MiddleFingerDetector
from signwire.messages import Hand
from signwire_censor.boxes import Covering, hand_box
from signwire_censor.tracks import HOLD_S, Track

# No frame stands for more time than this, whatever gap came before it.
_LONGEST_FRAME_S = 0.1


class Lookahead:
    def __init__(self, detector: MiddleFingerDetector) -> None:
        self._detector = detector
        self._tracks: dict[int, Track] = defaultdict(Track)
        self._time = -math.inf

    def observe(self, time: float, hands: Sequence[Hand]) -> None:
        if time <= self._time:
            return
        frame_s, self._time = min(time - self._time, _LONGEST_FRAME_S), time
        in_view = {hand.id: np.array(hand.landmarks) for hand in hands if hand.landmarks}
        verdicts = self._detector(list(in_view.values()))
        for (identity, landmarks), rudeness in zip(in_view.items(), verdicts, strict=True):
            self._tracks[identity].see(time, landmarks, rudeness, frame_s)
        for identity in self._tracks.keys() - in_view.keys():
            self._tracks[identity].lose()

    def forget_before(self, time: float) -> None:
        """No frame earlier than this will be asked about."""
        for identity, track in list(self._tracks.items()):
            if not track.forget_before(time - 2 * HOLD_S):
                del self._tracks[identity]

    def covering(self, time: float) -> Covering:
        self.forget_before(time)
        covering = Covering()
        for identity, track in self._tracks.items():
            if cover := track.cover(time):
                covering.margins.append(cover[0])
                covering.cores.append(cover[1])
                covering.hidden.add(identity)
        if covering:
            for identity, track in self._tracks.items():
                landmarks = track.seen_at(time)
                if identity in covering.hidden or landmarks is None:
                    continue
                if track.is_known:
                    covering.spared.append(hand_box(landmarks))
                else:  # It may be the rude hand itself, misread and given a new id.
                    covering.hidden.add(identity)
        return covering
