"""How likely a spelling is before any hand is seen: English words, and any string of letters."""

import bisect
import functools
import itertools
import math
import re
from collections.abc import Iterable

import numpy as np
import wordfreq

from signwire.arrays import Floats

END = "`"
"""Closes a word. It is the character before `a`, so it sorts first and has the code 0."""
_ENGLISH = re.compile(f"[a-z]*{END}?")
_NEVER = math.log(1e-300)
_SYMBOLS = 27
_CONTEXT = 2
_WORDS = 60_000
# People fingerspell names and terms, and sign the common words, so frequencies are flattened.
_FLATTENING = 0.7
_UNLISTED_SHARE = 0.25
_VOCABULARY_SHARE = 0.15
_MOST_FOR_ONE_TERM = 0.01
# The letter model leaves this much to any letter at all: names and initials break its rules.
_ANY_LETTER_SHARE = 0.12


class Language:
    def __init__(self, vocabulary: Iterable[str] = ()) -> None:
        english = _english()
        terms = list(vocabulary)
        boost = min(_MOST_FOR_ONE_TERM, _VOCABULARY_SHARE / max(len(terms), 1))
        masses = english | {term: english.get(term, 0) + boost for term in terms}
        self.lists = masses.__contains__
        entries = sorted(masses)
        self._entries = [word + END for word in entries]
        self._below = [0.0, *itertools.accumulate(masses[word] for word in entries)]
        self._letters = _letter_model()
        self.log_chance = functools.lru_cache(50_000)(self._log_chance)

    def _log_chance(self, prefix: str) -> float:
        """Of a word starting so. With `END` after it, of that very word."""
        if not _ENGLISH.fullmatch(prefix):
            return _NEVER
        first = bisect.bisect_left(self._entries, prefix)
        after = bisect.bisect_left(self._entries, prefix + "{", first)
        listed = self._below[after] - self._below[first]
        codes = [0] * _CONTEXT + [ord(symbol) - ord(END) for symbol in prefix]
        unlisted = math.prod(self._letters[a][b][c] for a, b, c in _triples(codes))
        return math.log((1 - _UNLISTED_SHARE) * listed + _UNLISTED_SHARE * unlisted + 1e-300)


def _triples(codes: list[int]) -> Iterable[tuple[int, int, int]]:
    return zip(codes, codes[1:], codes[2:], strict=False)


@functools.cache
def _english() -> dict[str, float]:
    """The commonest words, with shares that sum to 1."""
    bands = enumerate(wordfreq.get_frequency_list("en"))
    weighted = (
        (word, wordfreq.cB_to_freq(-band) ** _FLATTENING)
        for band, words in bands
        for word in words
        if word.isascii() and word.isalpha()
    )
    weights = dict(itertools.islice(weighted, _WORDS))
    wordfreq.get_frequency_list.cache_clear()
    total = sum(weights.values())
    return {word: weight / total for word, weight in weights.items()}


@functools.cache
def _letter_model() -> list[list[list[float]]]:
    """The chance of each symbol after each pair, counting every listed word once."""
    padding = END * _CONTEXT
    text = padding + padding.join(_english()) + END
    codes = np.frombuffer(text.encode(), np.uint8).astype(int) - ord(END)
    triples = np.ravel_multi_index((codes[:-2], codes[1:-1], codes[2:]), (_SYMBOLS,) * 3)
    counts: Floats = np.bincount(triples, minlength=_SYMBOLS**3).reshape((_SYMBOLS,) * 3) + 0.1
    counts[:, 0, 0] = 0  # The padding itself.
    chances = counts / counts.sum(axis=2, keepdims=True)
    mixed = (1 - _ANY_LETTER_SHARE) * chances + _ANY_LETTER_SHARE / _SYMBOLS
    table: list[list[list[float]]] = mixed.tolist()
    return table
