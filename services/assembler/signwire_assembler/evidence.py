"""What each of a word's holds says, judged against the signer's own pace. Scores are in nats."""

import functools
import math
from collections.abc import Sequence

from msgspec import Struct

from signwire_assembler.holds import Hold
from signwire_assembler.symbols import Symbols

# A hold is as likely to be a letter as not when it lasts this share of the word's typical hold.
# Measuring against the signer's own pace is what serves both beginners and the fluent.
_EVEN_ODDS_SHARE = 0.15
_FIRM = 0.95
_TYPICAL_HOLD_RANGE_S = 0.1, 1.5
# Successive frames repeat each other's mistakes, so a hold counts as one witness however long it
# is, and as a little less when it is fleeting.
_WITNESS_S = 0.3
_WITNESS_RANGE = 0.7, 1.0
# A finger slows at each corner of a J or Z, which can pass for a hold, though never a firm one.
_STROKE_S, _CORNER_POWER = 1.0, 8
# A word is weighed again at each new hold. This covers those of a hundred words in progress.
_REMEMBERED_HOLDS = 2048


class Evidence(Struct, frozen=True):
    hold: Hold
    index: int
    nothing: float  # The score for its being no letter. Minus infinity if that is not worth trying.
    letters: dict[str, float]  # The score for each letter that is worth trying, highest first.
    certainty: dict[str, float]  # The highest probability that each of those reached.


def typical_hold_s(holds: Sequence[Hold]) -> float:
    """A mean that is ruled neither by flickers nor by a long last letter."""
    seconds = [hold.seconds for hold in holds] or [1.0]
    mean = math.exp(sum(math.log(s) * math.sqrt(s) for s in seconds) / sum(map(math.sqrt, seconds)))
    return _within(mean, *_TYPICAL_HOLD_RANGE_S)


def weigh(
    holds: Sequence[Hold], typical_s: float, symbols: Symbols, dearest: float, doubt: float
) -> list[Evidence]:
    """No reading is tried that is `dearest` behind the best. `doubt` is added to every chance."""
    even_s = _EVEN_ODDS_SHARE * typical_s
    alphabet, moving = symbols.all, symbols.strokes
    drawn = [hold for hold in holds if hold.top in moving and hold.peak > 0.5]
    weighed = []
    for index, hold in enumerate(holds):
        length = hold.seconds / even_s
        # A letter may be fleeting or faint, but a slip is never both long and firm.
        odds = length ** (3 if length > 1 and hold.peak > _FIRM else 2)
        if hold.top not in moving and any(0 < h.start - hold.end < _STROKE_S for h in drawn):
            odds *= hold.peak**_CORNER_POWER
        floor = (nothing := math.log(1 / (1 + odds) + doubt)) - dearest
        letters, certainty = {}, {}
        for share, place in _shares(tuple(hold.seconds_of), hold.seconds):
            score = math.log(odds / (1 + odds) * share + doubt / len(alphabet))
            if score <= (floor := max(floor, score - dearest)):
                break
            letters[alphabet[place]], certainty[alphabet[place]] = score, hold.peak_of[place]
        nothing = nothing if nothing > floor else -math.inf
        weighed.append(Evidence(hold, index, nothing, letters, certainty))
    return weighed


@functools.lru_cache(_REMEMBERED_HOLDS)
def _shares(seconds_of: tuple[float, ...], seconds: float) -> list[tuple[float, int]]:
    """Each letter's share of a hold, with its place in the alphabet. The largest first."""
    power = _within(math.sqrt(seconds / _WITNESS_S), *_WITNESS_RANGE)
    tempered = [(each / seconds + 1e-5) ** power for each in seconds_of]
    total = sum(tempered)
    return sorted([(each / total, place) for place, each in enumerate(tempered)], reverse=True)


def _within(value: float, least: float, most: float) -> float:
    return max(least, min(most, value))
