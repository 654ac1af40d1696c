"""Publishes again the words that a failing broker may have lost."""

import math
from collections import deque

from msgspec.structs import replace

from signwire.messages import LATE_S, Word

# When a heartbeat comes back, whatever was sent this long before has been passed on.
_PASSED_ON_S = 2.0
# Everyone reconnects to a restarted broker at once. This is time enough for the last of them.
_SETTLING_S = 0.3
_MAX_WORDS = 10_000


class Unconfirmed:
    def __init__(self) -> None:
        self._words: deque[tuple[float, Word]] = deque(maxlen=_MAX_WORDS)
        self._resend_at = math.inf

    def sent(self, word: Word, now: float, to_a_broker: bool) -> None:
        """One that may have been spoken is late from now on: another replica would say it again."""
        self._words.append((now, replace(word, late=word.late or to_a_broker)))

    def erased(self, session: str) -> None:
        kept = [each for each in self._words if each[1].session != session]
        self._words = deque(kept, _MAX_WORDS)

    def echoed(self, now: float, after_a_break: bool) -> None:
        if after_a_break and self._words:
            self._resend_at = now + _SETTLING_S
        elif self._resend_at == math.inf:
            while self._words and now - self._words[0][0] > _PASSED_ON_S:
                self._words.popleft()

    def due(self, now: float) -> list[Word]:
        """They are to be `sent` again."""
        if now < self._resend_at:
            return []
        words, self._words, self._resend_at = self._words, deque(maxlen=_MAX_WORDS), math.inf
        return [replace(word, late=word.late or now - when > LATE_S) for when, word in words]
