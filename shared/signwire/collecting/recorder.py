"""One take of one sign, frame by frame."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from signwire.arrays import Floats, Image
from signwire.hands.geometry import palm_centre, palm_length
from signwire.packs.cropping import signing_hands
from signwire.packs.features import RATE_HZ
from signwire.recordings import Take, stack_hands

# A hand that is faster than this is on its way to the sign or from it, and is blurred.
_HELD_PALMS_PER_S = 2.0


@dataclass(frozen=True)
class _Frame:
    time: float
    hands: Sequence[Floats]
    crop: Image | None


@dataclass
class Recorder:
    label: str
    signer: str
    moving: bool
    _frames: list[_Frame] = field(default_factory=list)

    def add(self, time: float, hands: Sequence[Floats], crop: Image | None = None) -> None:
        if not self._frames or time > self._frames[-1].time:
            self._frames.append(_Frame(time, hands, None if self.moving else crop))

    def takes(self) -> list[Take]:
        """A moving sign is one take. A still sign is one for each frame in which it was held."""
        frames = self._frames
        if self.moving:
            return [self._path()] if sum(bool(frame.hands) for frame in frames) > 3 else []
        return [
            Take(stack_hands([now.hands]), self.label, self.signer, 0, _as_crops(now.crop))
            for before, now in zip([*frames[1:2], *frames], frames, strict=False)
            if _is_held(before, now)
        ]

    def _path(self) -> Take:
        """A recording has one rate, and a camera's frames come unevenly."""
        times = np.array([frame.time for frame in self._frames])
        wanted = np.arange(times[0], times[-1], 1 / RATE_HZ)
        nearest = np.interp(wanted, times, np.arange(len(times))).round().astype(int)
        xyz = stack_hands([self._frames[index].hands for index in nearest])
        return Take(xyz, self.label, self.signer, RATE_HZ)


def _is_held(before: _Frame, now: _Frame) -> bool:
    if not now.hands:
        return now.crop is not None  # Of a fixed box, which needs no tracker.
    if not before.hands:
        return False
    (was,), (hand,) = signing_hands(before.hands, 1), signing_hands(now.hands, 1)
    palms = np.hypot(*(palm_centre(hand) - palm_centre(was))) / (palm_length(hand) + 1e-6)
    return bool(palms <= _HELD_PALMS_PER_S * abs(now.time - before.time))


def _as_crops(crop: Image | None) -> Image | None:
    return None if crop is None else crop[None]
