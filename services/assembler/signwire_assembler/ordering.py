"""Puts back in order the predictions that several classifiers made."""

from collections import Counter
from collections.abc import Iterator

from signwire.messages import Prediction

# How long a missing prediction may hold up those after it. By then the broker has dealt its
# hands a second time, or has dropped them.
PATIENCE_S = 0.25


class Ordering:
    def __init__(self, drops: Counter[str]) -> None:
        self.last: int | None = None
        self._drops = drops
        self._held: dict[int, tuple[float, Prediction]] = {}

    def add(self, prediction: Prediction, now: float) -> None:
        if prediction.seq in self._held or (self.last is not None and prediction.seq <= self.last):
            self._drops["late or repeated"] += 1
        else:
            self._held[prediction.seq] = now, prediction

    def release(self, now: float) -> Iterator[Prediction]:
        """Those that are next in line, or that have waited long enough for the ones before."""
        while self._held:
            _, first = self._held[min(self._held)]
            if first.previous != self.last:
                if now - min(arrived for arrived, _ in self._held.values()) < PATIENCE_S:
                    return
                self._drops["missing"] += 1
            del self._held[first.seq]
            self.last = first.seq
            yield first
