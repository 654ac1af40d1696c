import itertools

import pytest

from signwire.messages import Word


@pytest.fixture
def word():
    """Makes words, each with a new id unless one is given."""
    numbers = itertools.count()

    def make(text, **changes):
        seq = next(numbers)
        fields = {"session": "desk", "stream": 1e9, "seq": seq, "time": 2.0, "id": f"word-{seq}"}
        fields |= {"spelled": text, "alternatives": [], "start": 1.0, "end": 2.0}
        return Word(text=text, **{**fields, "confidence": 0.9, "unsure": False, **changes})

    return make
