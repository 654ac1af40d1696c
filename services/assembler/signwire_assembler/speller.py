"""Follows one hand: gathers its holds, obeys its controls, and says when its word is over."""

from msgspec import Struct

from signwire.messages import Reading
from signwire.packs.features import LAG_S
from signwire.packs.pack import Pack
from signwire_assembler.controls import Controls
from signwire_assembler.decoder import Decoder, Prior
from signwire_assembler.holds import Hold, Holds
from signwire_assembler.spellings import Spelling
from signwire_assembler.symbols import Symbols

LOWER_PALMS = 1.2
"""A hand this far below another place has been lowered from it."""
# No frame stands for more time than this, whatever gap came before it.
_LONGEST_FRAME_S = 0.15
_MAX_HOLDS = 120
# A hold this long marks the height at which the hand spells.
_FIRM_S = 0.08
# A hand that sinks and then keeps one shape this long has been put down, in the shape of a letter.
_PUT_DOWN_S = 1.0
# A thumb down is a fist that turns. A hold this short, and this close before it, is that fist.
_TURNING_S = 0.2
# Letters count for half as much after this long, so an old word does not outweigh a new one.
_HALF_LIFE_S = 4.0


class Spelled(Struct):
    """All that a speller knows of the word in progress."""

    holds: Holds
    controls: Controls
    height: float | None
    moment: float | None


class Speller:
    def __init__(self, pack: Pack) -> None:
        symbols = Symbols(pack)
        self.holds = Holds(symbols.of)
        self.draft = Spelling()
        self.over = False
        self.height: float | None = None  # The highest at which it has spelled this word.
        self._decoder = Decoder(symbols, Prior())
        self._controls = Controls()
        # Strokes travel down, and letters that point down are made lower than the rest.
        self._may_sink = {x for s in symbols.strokes.values() for x in (s.letter, *s.after)}
        # Signs for words, and those of two hands, each have a place of their own.
        self._may_sink |= set(symbols.all if pack.manifest.hands == 2 else symbols.words)
        self._moment: float | None = None
        self._down_at: float | None = None  # Where it has been lowered to, until it takes a shape.
        self._decoded: tuple[int, float] = 0, 0.0

    def read(self, reading: Reading) -> None:
        elapsed = 0.0 if self._moment is None else max(0.0, reading.moment - self._moment)
        self._moment = reading.moment
        seconds = min(elapsed, _LONGEST_FRAME_S) if reading.in_view else elapsed
        controls, holds = self._controls, self.holds.all
        drop = LOWER_PALMS * reading.palm
        was_down = controls.thumb_is_down
        controls.update(
            reading, seconds, self.height is not None and reading.height > self.height + drop
        )

        if controls.thumb_is_down:
            if not was_down:
                self._forget_the_turn(reading.moment)
        elif controls.lost_s <= LAG_S:  # A reading trails its frame, so it outlasts the hand.
            self.holds.add(reading, seconds)
        if holds and holds[-1].end == reading.moment and holds[-1].seconds > _FIRM_S:
            self.height = min(reading.height, self.height or reading.height)
        if controls.delete or controls.cancel:
            self._redraft()
            keep = controls.delete and self.draft.text
            self.holds.cut_back(self.draft.letters[-1].first_hold if keep else 0)
        self.over = self._put_down(reading) or controls.end or len(holds) >= _MAX_HOLDS

        # The draft can change only when a hold begins or has grown by a good part.
        count, length = self._decoded
        if len(holds) != count or (holds and holds[-1].seconds > 1.4 * length):
            self._redraft()

    @property
    def letter_holds(self) -> list[Hold]:
        """The hold with which each letter of the draft began."""
        return [self.holds.all[letter.first_hold] for letter in self.draft.letters]

    @property
    def weight(self) -> float:
        """How much it has lately spelled."""
        draft, holds = self.draft, self.holds.all
        if not draft.text or self._moment is None:
            return 0.0
        letters = {
            text: x.certainty
            * 0.5 ** max(0, (self._moment - holds[x.first_hold].start) / _HALF_LIFE_S)
            for text, x in zip(draft.text, draft.letters, strict=True)
        }
        return float(sum(letters.values())) * draft.composure(holds)

    def spelled(self) -> Spelled:
        return Spelled(self.holds, self._controls, self.height, self._moment)

    def resume(self, spelled: Spelled) -> None:
        """What was spelled with other signs, before a pack was trained again, is left out."""
        if spelled.holds.symbols == self.holds.symbols:
            self.holds, self._controls = spelled.holds, spelled.controls
            self.height, self._moment = spelled.height, spelled.moment
            self._redraft()

    def restart(self) -> None:
        self.holds.cut_back(0)
        self._begin()

    def stand_by(self, until: float) -> None:
        """Another hand was spelling up to that time, so what this one held was no letter."""
        self.holds.disown(until)
        self._begin()

    def _begin(self) -> None:
        self.height, self.over = None, False
        self._redraft()

    def _forget_the_turn(self, moment: float) -> None:
        holds = self.holds.all
        firm_s = max((hold.seconds for hold in holds), default=0.0)
        brief_s = min(_TURNING_S, firm_s / 2)
        while holds and holds[-1].seconds < brief_s and moment - holds[-1].end < _TURNING_S:
            self.holds.drop_last()

    def _put_down(self, reading: Reading) -> bool:
        """Whether the hand has just been lowered. The shape in which it lands is no letter."""
        holds, drop = self.holds.all, LOWER_PALMS * reading.palm
        firm = [hold for hold in holds if hold.seconds > _FIRM_S]
        if self._down_at is not None:
            risen = reading.height < self._down_at - drop / 2
            if not risen and firm and firm[-1] is holds[-1]:
                self.holds.ignore_last()
            self._down_at = None if risen or firm else max(self._down_at, reading.height)
            return False
        if self._controls.lowered:
            while holds and self._has_sunk(holds[-1], reading.height - drop / 4):
                self.holds.drop_last()
            self._down_at = reading.height
            return True
        settled = len(firm) > 1 and firm[-1] is holds[-1] and firm[-1].seconds >= _PUT_DOWN_S
        if settled and self._has_sunk(firm[-1], firm[-2].height + drop):
            self.holds.ignore_last()
            return True
        return False

    def _has_sunk(self, hold: Hold, below: float) -> bool:
        return hold.height > below and hold.top not in self._may_sink

    def _redraft(self) -> None:
        holds = self.holds.all
        self.draft = self._decoder.decode(holds)[0]
        self._decoded = len(holds), holds[-1].seconds if holds else 0.0
