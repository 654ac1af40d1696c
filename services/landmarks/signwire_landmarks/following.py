"""Gives each hand an id that follows it by position, and keeps its rolling window."""

import itertools
import math
from collections import deque
from collections.abc import Sequence

import numpy as np

from signwire.arrays import Floats
from signwire.hands.geometry import palm_centre, palm_length
from signwire.hands.window import WINDOW_S, pack_points, pack_window
from signwire.messages import MAX_HANDS, MAX_WINDOW_MOMENTS, Hand

# Longer than the assembler waits for a lost hand, so that a hand that returns resumes its word.
_KEEP_LOST_S = 0.6
# How far a hand may have gone: at once, when the tracker slips, and for each second unseen.
_JUMP_PALMS = 2.5
_PALMS_PER_S = 15.0


class _Track:
    def __init__(self, identity: int, time: float, landmarks: Floats) -> None:
        self.id = identity
        self.last_seen = time
        self._centre = palm_centre(landmarks)
        self._palm = 1.0
        # The window opens with the hand absent, which tells an arrival from a hold.
        self._times = deque([time - 0.03], MAX_WINDOW_MOMENTS)
        self._points = deque([pack_points(None)], MAX_WINDOW_MOMENTS)

    def strain(self, landmarks: Floats, time: float) -> float:
        """How unlikely these are to be this hand's landmarks. Infinite if they cannot be."""
        palms = float(np.hypot(*(palm_centre(landmarks) - self._centre))) / self._palm
        unseen_s = time - self.last_seen
        if palms > _JUMP_PALMS + _PALMS_PER_S * unseen_s:
            return np.inf
        return palms + unseen_s

    def advance(self, time: float, landmarks: Floats | None) -> Hand:
        self._times.append(time)
        self._points.append(pack_points(landmarks))
        while time - self._times[1] > WINDOW_S:
            self._times.popleft()
            self._points.popleft()
        window = pack_window(self._times, self._points)
        if landmarks is None:
            return Hand(id=self.id, box=None, landmarks=None, window=window)
        self.last_seen, self._centre = time, palm_centre(landmarks)
        self._palm = max(float(palm_length(landmarks)), 1e-6)
        points = [(x, y, 0.0 if math.isnan(z) else z) for x, y, z in landmarks.tolist()]
        xs, ys, _ = zip(*points, strict=True)
        box = min(xs), min(ys), max(xs), max(ys)
        return Hand(id=self.id, box=box, landmarks=points, window=window)


class Follower:
    """Follows the hands of one stream."""

    def __init__(self) -> None:
        self._tracks: list[_Track] = []
        self._ids = itertools.count()

    def follow(self, time: float, found: Sequence[Floats]) -> list[Hand]:
        """`found` holds the (21, 3) landmarks of each hand in view, in any order."""
        tracks = [track for track in self._tracks if time - track.last_seen <= _KEEP_LOST_S]
        pairs = sorted(
            (track.strain(landmarks, time), track.id, index)
            for track in tracks
            for index, landmarks in enumerate(found)
        )
        unclaimed = dict(enumerate(found))
        claimed: dict[int, Floats] = {}
        for strain, identity, index in pairs:
            if strain < np.inf and identity not in claimed and index in unclaimed:
                claimed[identity] = unclaimed.pop(index)
        for landmarks in unclaimed.values():
            tracks.append(_Track(next(self._ids), time, landmarks))
            claimed[tracks[-1].id] = landmarks
        tracks.sort(key=lambda track: track.id not in claimed)
        self._tracks = tracks[: 2 * MAX_HANDS]
        return [track.advance(time, claimed.get(track.id)) for track in self._tracks]
