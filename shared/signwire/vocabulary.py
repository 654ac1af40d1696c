"""The user's own names and terms."""

import re
import unicodedata
from pathlib import Path

from anyascii import anyascii

from signwire.errors import SignwireError

MAX_VOCABULARY_BYTES = 1_000_000
_MAX_TERM_CHARACTERS = 64
# A term may hold apostrophes, full stops and hyphens, which are written but not fingerspelled.
_TERM = re.compile(r"\w+(?:['\u2019.-]\w+)*")


def read_vocabulary(path: Path) -> dict[str, str]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_VOCABULARY_BYTES + 1)
        if len(content) > MAX_VOCABULARY_BYTES:
            raise SignwireError(f"The vocabulary {path} is over the limit of 1 MB")
        text = content.decode("utf-8-sig")
    except OSError as error:
        raise SignwireError(f"Cannot read the vocabulary {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise SignwireError(f"The vocabulary {path} is not UTF-8 text: save it as UTF-8") from error
    return parse_vocabulary(text, str(path))


def parse_vocabulary(text: str, name: str) -> dict[str, str]:
    """Each term as it is fingerspelled, with the form in which it was written."""
    vocabulary: dict[str, str] = {}
    for number, line in enumerate(unicodedata.normalize("NFC", text).splitlines(), start=1):
        if "\0" in line:
            raise SignwireError(f"{name}, line {number}: it holds a NUL. Save it as UTF-8 text")
        for term in _TERM.findall(line.partition("#")[0]):
            letters = re.sub(r"[\W_]", "", anyascii(term)).lower()
            if not letters.isalpha() or len(term) > _MAX_TERM_CHARACTERS:
                raise SignwireError(
                    f"{name}, line {number}: {term[:20]!r} is not a word of up to "
                    f"{_MAX_TERM_CHARACTERS} letters"
                )
            vocabulary.setdefault(letters, term)
    return vocabulary
