"""Times the things that a hand does to end or mend a word."""

from dataclasses import dataclass, field

from signwire.messages import Reading
from signwire.packs.labels import PALM, REST, THUMB_DOWN

# Longer than the tracker's lapses, and short enough that the word follows the hand's drop at once.
_LOST_S = 0.4
_LOWERED_S = 0.25
# Beginners relax between letters, so a hand that rests without dropping gets longer.
_RESTING_S = 1.5
_PALM_S = 0.4
_DELETE_S, _CANCEL_S = 0.3, 1.3
# A thumb must be seen up this long before it can delete again, so a flicker is not two deletions.
_RELEASE_S = 0.2


@dataclass
class Controls:
    """After each `update`, its flags say what the hand asks for."""

    delete: bool = False
    cancel: bool = False
    end: bool = False
    lowered: bool = False
    thumb_is_down: bool = False
    lost_s: float = 0.0
    thumb_down_s: float = 0.0
    for_s: dict[str, float] = field(
        default_factory=lambda: dict.fromkeys(["lowered", REST, PALM, "thumb up"], 0.0)
    )

    def update(self, reading: Reading, seconds: float, low: bool) -> None:
        """`low` is whether the hand is well below where it spelled."""
        shows = {x: reading.probabilities.get(x, 0) > 0.5 for x in (REST, PALM, THUMB_DOWN)}
        self.thumb_is_down = shows[THUMB_DOWN]
        shows |= {"lowered": low and shows[REST], "thumb up": not self.thumb_is_down}
        for_s = {
            name: so_far + seconds if shows[name] else 0.0 for name, so_far in self.for_s.items()
        }
        if not reading.in_view:
            for_s["thumb up"] = 0.0
        self.for_s = for_s
        self.lost_s = 0.0 if reading.in_view else self.lost_s + seconds

        before_s = self.thumb_down_s
        released = for_s["thumb up"] >= _RELEASE_S
        self.thumb_down_s = 0.0 if released else before_s + seconds * self.thumb_is_down
        self.delete = before_s < _DELETE_S <= self.thumb_down_s
        self.cancel = before_s < _CANCEL_S <= self.thumb_down_s
        self.lowered = for_s["lowered"] >= _LOWERED_S
        self.end = self.lost_s >= _LOST_S or for_s[REST] >= _RESTING_S or for_s[PALM] >= _PALM_S
