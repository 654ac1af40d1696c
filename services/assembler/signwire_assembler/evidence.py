"""What each of a word's holds says, judged against the signer's own pace. Scores are in nats."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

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


@dataclass(frozen=True)
class Evidence:
    hold: Hold
    index: int
    nothing: float  # The score for its being no letter. Minus infinity if that is not worth trying.
    letters: dict[str, float]  # The score for each letter that is worth trying.
    certainty: dict[str, float]  # The highest probability that each of those reached.


def typical_hold_s(holds: Sequence[Hold]) -> float:
    """A mean that is ruled neither by flickers nor by a long last letter."""
    seconds = np.array([hold.seconds for hold in holds] or [1.0])
    mean = np.exp(np.average(np.log(seconds), weights=np.sqrt(seconds)))
    return float(np.clip(mean, *_TYPICAL_HOLD_RANGE_S))


def weigh(holds: Sequence[Hold], symbols: Symbols, dearest: float, doubt: float) -> list[Evidence]:
    """No reading is tried that is `dearest` behind the best. `doubt` is added to every chance."""
    even_s = _EVEN_ODDS_SHARE * typical_hold_s(holds)
    alphabet, moving = symbols.all, symbols.strokes
    drawn = [hold for hold in holds if hold.top in moving and hold.peak > 0.5]
    weighed = []
    for index, hold in enumerate(holds):
        length = hold.seconds / even_s
        # A letter may be fleeting or faint, but a slip is never both long and firm.
        odds = length ** (3 if length > 1 and hold.peak > _FIRM else 2)
        if hold.top not in moving and any(0 < h.start - hold.end < _STROKE_S for h in drawn):
            odds *= hold.peak**_CORNER_POWER
        shares = np.array(hold.seconds_of) / hold.seconds
        tempered = (shares + 1e-5) ** np.clip(math.sqrt(hold.seconds / _WITNESS_S), *_WITNESS_RANGE)
        scores = np.log(odds / (1 + odds) * tempered / tempered.sum() + doubt / len(alphabet))
        nothing = math.log(1 / (1 + odds) + doubt)
        floor = max(scores.max(), nothing) - dearest
        tried = {alphabet[place]: place for place in np.flatnonzero(scores > floor).tolist()}
        weighed.append(
            Evidence(
                hold,
                index,
                nothing=nothing if nothing > floor else -math.inf,
                letters={letter: float(scores[place]) for letter, place in tried.items()},
                certainty={letter: hold.peak_of[at] for letter, at in tried.items()},
            )
        )
    return weighed
