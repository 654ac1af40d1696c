"""Decides a video's covers. It is told of the hands some way ahead of the frame that it covers."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from signwire.arrays import Image
from signwire.hands.middle_finger import MiddleFingerDetector
from signwire.messages import Hand
from signwire_censor.boxes import Covering, Size, grown, hand_box
from signwire_censor.fingers import Finger
from signwire_censor.tracks import HOLD_S, Track

# No frame stands for more time than this, whatever gap came before it.
_LONGEST_FRAME_S = 0.1
_FINGER_MARGIN = 0.15  # Of the hand's height, around one that is followed only by its finger.


class Lookahead:
    def __init__(self, detector: MiddleFingerDetector) -> None:
        self._detector = detector
        self._tracks: dict[int, Track] = defaultdict(Track)
        self._fingers: dict[int, Finger] = {}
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

    def covering(self, time: float, size: Size, look: Callable[[], Image | None]) -> Covering:
        """Frames are asked about in order. `look` gives the picture, which is seldom needed."""
        self.forget_before(time)
        covering = Covering()
        for identity, track in self._tracks.items():
            if cover := track.cover(time, size):
                margin, core = cover
                covering.margins.append(margin)
                covering.cores.extend([] if core is None else [core])
                covering.hidden.add(identity)
        self._follow_fingers(time, look, covering)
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

    def _follow_fingers(
        self, time: float, look: Callable[[], Image | None], covering: Covering
    ) -> None:
        rude = [identity for identity, track in self._tracks.items() if track.is_rude_at(time)]
        if not (rude or self._fingers) or (image := look()) is None:
            return
        for identity in {*rude, *self._fingers}:
            track = self._tracks.get(identity)
            landmarks = track.seen_at(time) if track else None
            if identity in rude and landmarks is not None:
                self._fingers[identity] = Finger(time, landmarks, image)
            elif (box := self._fingers[identity].follow(time, landmarks, image)) is None:
                del self._fingers[identity]
            else:
                covering.margins.append(grown(box, _FINGER_MARGIN * float(np.ptp(box[1::2]))))
                covering.cores.append(box)
                covering.hidden.add(identity)
