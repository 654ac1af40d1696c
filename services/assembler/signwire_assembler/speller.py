"""Follows one hand: gathers its holds, obeys its controls, and says when its word is over."""

from signwire.messages import Reading
from signwire.packs.features import LAG_S
from signwire.packs.labels import PALM, REST, THUMB_DOWN
from signwire.packs.pack import Pack
from signwire_assembler.decoder import Decoder, Prior, Spelling
from signwire_assembler.holds import Holds

# Longer than the tracker's lapses, and short enough that the word follows the hand's drop at once.
_LOST_S = 0.4
# A hand that is this far below where it spelled, and at rest this long, has been lowered.
_LOWERED_PALMS, _LOWERED_S = 1.2, 0.25
# Beginners relax between letters, so a hand that rests without dropping gets longer.
_RESTING_S = 1.5
_PALM_S = 0.4
_DELETE_S, _CANCEL_S = 0.3, 1.3
# No frame stands for more time than this, whatever gap came before it.
_LONGEST_FRAME_S = 0.15
_MAX_HOLDS = 120
# A hold this long marks the height at which the hand spells.
_FIRM_S = 0.08


class Speller:
    def __init__(self, pack: Pack) -> None:
        self.holds = Holds(pack.letters)
        self.draft = Spelling()
        self.over = False
        self._decoder = Decoder(pack, Prior())
        self._moment: float | None = None
        self._spelling_height: float | None = None
        self._for_s = dict.fromkeys(["lost", "lowered", REST, PALM, THUMB_DOWN], 0.0)
        self._rests_as: set[str] = set()
        self._decoded: tuple[int, float] = 0, 0.0

    def read(self, reading: Reading) -> None:
        elapsed = 0.0 if self._moment is None else max(0.0, reading.moment - self._moment)
        self._moment = reading.moment
        seconds = min(elapsed, _LONGEST_FRAME_S)
        # A reading trails its frame, so for a little while it still tells of a hand that has gone.
        if reading.in_view or self._for_s["lost"] < LAG_S:
            self.holds.add(reading.moment, seconds, reading.probabilities)
        holds = self.holds.all
        if holds and holds[-1].end == reading.moment and holds[-1].seconds > _FIRM_S:
            self._spelling_height = min(reading.height, self._spelling_height or reading.height)
        thumb_was_down_s = self._for_s[THUMB_DOWN]
        for name, is_so in self._states(reading).items():
            step = elapsed if name == "lost" else seconds
            self._for_s[name] = self._for_s[name] + step if is_so else 0.0
        if thumb_was_down_s < _DELETE_S <= self._for_s[THUMB_DOWN]:
            self._redraft()
            self.holds.cut_back(self.draft.letters[-1].first_hold if self.draft.text else 0)
        if self._for_s[THUMB_DOWN] >= _CANCEL_S:
            self.holds.cut_back(0)
        self.over = (
            self._for_s["lost"] >= _LOST_S
            or self._for_s["lowered"] >= _LOWERED_S
            or self._for_s[REST] >= _RESTING_S
            or self._for_s[PALM] >= _PALM_S
            or len(holds) >= _MAX_HOLDS
        )
        # The draft can change only when a hold begins or has grown by a good part.
        count, length = self._decoded
        if len(holds) != count or (holds and holds[-1].seconds > 1.4 * length):
            self._redraft()

    @property
    def weight(self) -> float:
        """How much it has spelled. A hand that rests in the shape of a letter has spelled none."""
        draft = self.draft
        if set(draft.text) <= self._rests_as:
            return 0.0
        certainties = {text: x.certainty for text, x in zip(draft.text, draft.letters, strict=True)}
        return sum(certainties.values()) * draft.composure(self.holds.all) + 1e-9

    def restart(self, *, as_bystander: bool = False) -> None:
        """A bystander looked on while another hand spelled, so whatever it held was no letter."""
        if as_bystander:
            self._rests_as = set(self.draft.text[-1:]) or self._rests_as
        self.holds.cut_back(0)
        self._spelling_height = None
        self.over = False
        self._redraft()

    def _redraft(self) -> None:
        holds = self.holds.all
        self.draft = self._decoder.decode(holds)[0]
        self._decoded = len(holds), holds[-1].seconds if holds else 0.0

    def _states(self, reading: Reading) -> dict[str, bool]:
        states = {x: reading.probabilities.get(x, 0) > 0.5 for x in (REST, PALM, THUMB_DOWN)}
        height = self._spelling_height
        low = height is not None and reading.height - height > _LOWERED_PALMS * reading.palm
        return states | {"lost": not reading.in_view, "lowered": low and states[REST]}
