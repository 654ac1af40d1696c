"""Tells a still that adds nothing to those already taken."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from signwire.arrays import Floats, Image
from signwire.hands.geometry import palm_length
from signwire.recordings import Take, present

# On average over the landmarks. The tracker's jitter on a held hand is about half of this.
_SAME_SHAPE_PALMS = 0.025
# One histogram for a whole crop would hardly change from one handshape to another.
_CELLS, _GREYS = 4, 16
_SAME_PICTURE_OVERLAP = 0.9


@dataclass(frozen=True)
class _Likeness:
    shape: Floats  # Of every hand, free of place and size. Empty if there is none.
    histograms: Floats | None

    @classmethod
    def of(cls, still: Take) -> "_Likeness":
        hands = sorted(present(still.xyz[0]), key=lambda hand: float(hand[0, 0]))
        shape = np.reshape(hands, (-1, 3))[:, :2]
        if hands:
            shape = (shape - shape.mean(axis=0)) / (palm_length(hands[0]) + 1e-6)
        return cls(shape, None if still.crops is None else _histograms(still.crops[0]))

    def adds_nothing_to(self, other: "_Likeness") -> bool:
        """A picture counts as new if either its landmarks or its greys are."""
        if len(self.shape) != len(other.shape):
            return False
        if len(self.shape) and np.hypot(*(self.shape - other.shape).T).mean() > _SAME_SHAPE_PALMS:
            return False
        if self.histograms is None or other.histograms is None:
            return self.histograms is None
        return bool(np.minimum(self.histograms, other.histograms).sum() > _SAME_PICTURE_OVERLAP)


def novel(stills: Iterable[Take], known: Iterable[Take]) -> Iterator[Take]:
    seen = [_Likeness.of(take) for take in known if len(take.xyz) == 1]
    for still in stills:
        likeness = _Likeness.of(still)
        if not any(map(likeness.adds_nothing_to, reversed(seen))):
            seen.append(likeness)
            yield still


def _histograms(crop: Image) -> Floats:
    rows, columns = np.indices(crop.shape) * _CELLS // len(crop)
    bins = (rows * _CELLS + columns) * _GREYS + crop // (256 // _GREYS)
    return np.bincount(bins.ravel(), minlength=_CELLS**2 * _GREYS) / crop.size
