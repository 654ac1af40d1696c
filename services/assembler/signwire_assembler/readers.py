"""Makes the word stream that a session's preferences call for."""

from functools import lru_cache

from signwire.packs.pack import Pack
from signwire.packs.shelf import Shelf
from signwire.settings import Settings
from signwire.store import Preferences
from signwire.vocabulary import parse_vocabulary, read_vocabulary
from signwire_assembler.correction import Corrector
from signwire_assembler.stream import WordStream

_KEPT_CORRECTORS = 16


class Readers:
    def __init__(self, settings: Settings) -> None:
        self._shelf, self._correction = Shelf(settings), settings.correction
        self._shared = read_vocabulary(settings.vocabulary) if settings.vocabulary else {}
        self._corrector = lru_cache(_KEPT_CORRECTORS)(self._make_corrector)
        self.open(Preferences())

    def open(self, preferences: Preferences) -> WordStream:
        """Raises `SignwireError` if the alphabet or the vocabulary is bad."""
        pack = self._shelf.load(preferences.alphabet)
        return WordStream(pack, self._corrector(pack, preferences.vocabulary))

    def _make_corrector(self, pack: Pack, vocabulary: str) -> Corrector:
        terms = self._shared | parse_vocabulary(vocabulary, "The vocabulary")
        return Corrector(pack, self._correction, terms)
