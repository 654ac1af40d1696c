"""How likely a spelling is before any hand is seen: English words, and any string of letters."""

import bisect
import functools
import itertools
import math
import re
from array import array
from collections.abc import Iterable, Mapping

import numpy as np
import wordfreq

from signwire.arrays import Floats

END = "`"
"""Closes a word. It is the character before `a`, so it sorts first and has the code 0."""
_ENGLISH = re.compile(f"[a-z]*{END}?")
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
        terms = list(vocabulary)
        boost = min(_MOST_FOR_ONE_TERM, _VOCABULARY_SHARE / max(len(terms), 1))
        self._own = _WordList(dict.fromkeys(terms, boost))
        _english_chance(END)  # It loads the tables, which the first word would wait for.

    def lists(self, word: str) -> bool:
        return bool(self._own.share(word + END) or _english().share(word + END))

    def log_chance(self, prefix: str) -> float:
        """Of a word starting so. With `END` after it, of that very word."""
        if (chance := _english_chance(prefix)) and self._own.entries:
            chance += (1 - _UNLISTED_SHARE) * self._own.share(prefix)
        return math.log(chance + 1e-300)


class _WordList:
    def __init__(self, shares: Mapping[str, float]) -> None:
        words = sorted(shares)
        self.entries = [word + END for word in words]
        self._below = array("d", itertools.accumulate(map(shares.__getitem__, words), initial=0.0))

    def share(self, prefix: str) -> float:
        first = bisect.bisect_left(self.entries, prefix)
        after = bisect.bisect_left(self.entries, prefix + "{", first)
        return self._below[after] - self._below[first]


@functools.lru_cache(50_000)
def _english_chance(prefix: str) -> float:
    if not _ENGLISH.fullmatch(prefix):
        return 0.0
    letters, codes = _letter_model(), [0] * _CONTEXT + [ord(each) - ord(END) for each in prefix]
    unlisted = math.prod(letters[a][b][c] for a, b, c in _triples(codes))
    return (1 - _UNLISTED_SHARE) * _english().share(prefix) + _UNLISTED_SHARE * unlisted


def _triples(codes: list[int]) -> Iterable[tuple[int, int, int]]:
    return zip(codes, codes[1:], codes[2:], strict=False)


@functools.cache
def _english() -> _WordList:
    """The commonest words, with shares that sum to 1."""
    weighted = (
        (word, weight)
        for band, words in enumerate(wordfreq.get_frequency_list("en"))
        for weight in [wordfreq.cB_to_freq(-band) ** _FLATTENING]
        for word in words
        if word.isascii() and word.isalpha()
    )
    weights = dict(itertools.islice(weighted, _WORDS))
    wordfreq.get_frequency_list.cache_clear()
    total = sum(weights.values())
    return _WordList({word: weight / total for word, weight in weights.items()})


@functools.cache
def _letter_model() -> list[list[list[float]]]:
    """The chance of each symbol after each pair, counting every listed word once."""
    text = END * _CONTEXT + (END * (_CONTEXT - 1)).join(_english().entries)
    codes = np.frombuffer(text.encode(), np.uint8).astype(int) - ord(END)
    triples = np.ravel_multi_index((codes[:-2], codes[1:-1], codes[2:]), (_SYMBOLS,) * 3)
    counts: Floats = np.bincount(triples, minlength=_SYMBOLS**3).reshape((_SYMBOLS,) * 3) + 0.1
    counts[:, 0, 0] = 0  # The padding itself.
    chances = counts / counts.sum(axis=2, keepdims=True)
    mixed = (1 - _ANY_LETTER_SHARE) * chances + _ANY_LETTER_SHARE / _SYMBOLS
    table: list[list[list[float]]] = mixed.tolist()
    return table
