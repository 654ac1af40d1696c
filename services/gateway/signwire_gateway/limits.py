"""How much a client may send. docs/api.md states these."""

from dataclasses import dataclass

from msgspec import Struct

from signwire.errors import SignwireError
from signwire.messages import MAX_VOCABULARY_CHARACTERS


class Limits(Struct, frozen=True):
    frame_bytes: int = 1_000_000
    frame_side_px: int = 1920
    frames_per_s: int = 90
    line_characters: int = 200
    spoken_characters_per_s: int = 20  # A little faster than the voice.
    spelling_characters: int = 60
    vocabulary_characters: int = MAX_VOCABULARY_CHARACTERS
    changes_per_s: int = 10  # Of a session's words and settings.
    connections_per_session: int = 16
    takes_per_session: int = 300


LIMITS = Limits()
BODY_BYTES = 400_000  # A vocabulary in which every character is escaped.
# A link that stalls delivers this many seconds of frames at once.
_BURST_S = 2.0


class BusyError(SignwireError):
    """The same request may do later."""


@dataclass
class Allowance:
    """A bucket that fills at a steady rate."""

    per_s: float
    burst: float | None = None
    _spent: float = 0.0
    _at: float = 0.0

    def spend(self, now: float, what: str, cost: int = 1) -> None:
        self._spent, self._at = max(0.0, self._spent - (now - self._at) * self.per_s), now
        if self._spent + cost > (self.burst or self.per_s * _BURST_S):
            raise BusyError(f"Too many {what}: the limit is {self.per_s:g} a second")
        self._spent += cost


def check_length(text: str, limit: int) -> None:
    if len(text) > limit:
        raise SignwireError(f"The text has {len(text)} characters, and the limit is {limit}")
