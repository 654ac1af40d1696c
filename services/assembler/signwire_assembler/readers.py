"""Makes the word stream that a session's preferences call for."""

from functools import lru_cache

from signwire.packs.pack import Pack
from signwire.packs.shelf import Shelf
from signwire.settings import Settings
from signwire.store import Preferences
from signwire.vocabulary import parse_vocabulary, read_vocabulary
from signwire_assembler.correction import Corrector
from signwire_assembler.stream import WordStream

# Each holds its own copy of the word list, which is about 8 MB.
_KEPT_CORRECTORS = 16


class Readers:
    def __init__(self, settings: Settings) -> None:
        self._shelf, self._correction = Shelf(settings), settings.correction
        self._shared = read_vocabulary(settings.vocabulary) if settings.vocabulary else {}
        self._parts = lru_cache(_KEPT_CORRECTORS)(self._make_parts)
        self.open(Preferences())

    def open(self, preferences: Preferences) -> WordStream:
        """Raises `SignwireError` if the alphabet or the vocabulary is bad."""
        return WordStream(*self._parts(preferences.alphabet, preferences.vocabulary))

    def _make_parts(self, alphabet: str | None, vocabulary: str) -> tuple[Pack, Corrector]:
        pack = self._shelf.load(alphabet)
        terms = self._shared | parse_vocabulary(vocabulary, "The vocabulary")
        return pack, Corrector(pack, self._correction, terms)
