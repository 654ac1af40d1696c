import itertools

import pytest

from tests.standins import words


@pytest.fixture
def word():
    """Makes words, each with a new id unless one is given."""
    numbers = itertools.count()

    def make(text, **changes):
        seq = next(numbers)
        return words.word(text, **{"session": "desk", "seq": seq, "id": f"word-{seq}"} | changes)

    return make
