"""Text to the footage of a hand that fingerspells it."""

import unicodedata
from string import ascii_lowercase

from signwire.errors import SignwireError
from signwire.hands.rendering.choreography import DEFAULT_LETTERS_PER_S, Timeline
from signwire.hands.rendering.footage import DEFAULT_FPS, DEFAULT_SIZE, Footage

MAX_CHARACTERS = 1000  # About a quarter of an hour at the default pace.

_LEAD_IN_S = 0.3  # The video opens on an empty picture, so that the first letter is seen to rise.
# Latin letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN_FORMS = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ħ": "h"}
    | {"\N{LATIN SMALL LETTER DOTLESS I}": "i", "\N{MODIFIER LETTER APOSTROPHE}": "'"}
)
_WORD_BREAKS = "/\N{EM DASH}\N{HORIZONTAL ELLIPSIS}"
# Unicode's categories of punctuation, accents, and invisible marks such as the soft hyphen.
_SKIPPED = ("P", "M", "Sk", "Cf")


def spell(
    text: str,
    *,
    fps: float = DEFAULT_FPS,
    letters_per_s: float = DEFAULT_LETTERS_PER_S,
    size: tuple[int, int] = DEFAULT_SIZE,
    left_handed: bool = False,
) -> Footage:
    """Checks everything at once, and draws nothing until the frames are read."""
    timeline = Timeline(letters_per_s).drop(_LEAD_IN_S)
    for word in words_of(text):
        timeline.spell(word).drop()
    return Footage(timeline, fps, size, left_handed)


def words_of(text: str) -> list[str]:
    """The words that the hand spells for `text`, in the letters a to z."""
    if len(text) > MAX_CHARACTERS:
        raise SignwireError(
            f"The text has {len(text)} characters, and the limit is {MAX_CHARACTERS}"
        )
    words = "".join(map(_fold, text)).split()
    if not words:
        raise SignwireError("There is nothing to spell: the text has no letters")
    return words


def _fold(character: str) -> str:
    if character.isspace() or character in _WORD_BREAKS:
        return " "
    if _is_skipped(character):
        return ""
    parts = unicodedata.normalize("NFKD", character).casefold().translate(_PLAIN_FORMS)
    letters = "".join(part for part in parts if not _is_skipped(part))
    if not set(letters) <= set(ascii_lowercase):
        raise SignwireError(f"Cannot spell {character!r}: the hand knows only the letters A to Z")
    return letters


def _is_skipped(character: str) -> bool:
    return unicodedata.category(character).startswith(_SKIPPED)
