"""The labels that are not signs of an alphabet, and what a sign's label may be."""

import unicodedata

from signwire.errors import SignwireError

MAX_LABEL_CHARACTERS = 40

PALM = "palm"
"""An open palm, which ends the word."""
THUMB_DOWN = "thumb_down"
"""Deletes a letter, or the word."""
REST = "rest"
"""A hand that is not spelling."""
BETWEEN = "between"
"""A hand on its way from one letter to the next."""
REPEAT = "repeat"
"""The slide, bounce or re-form that doubles a letter."""

CONTROLS = (PALM, THUMB_DOWN, REST)
NOT_LETTERS = (*CONTROLS, BETWEEN, REPEAT)


def clean_label(name: str) -> str:
    """The same for any case, and for either way in which a file system writes an accent."""
    label = " ".join(unicodedata.normalize("NFC", name).lower().replace("_", " ").split())
    return THUMB_DOWN if label in ("thumb down", "thumbs down") else label


def check_label(label: str) -> None:
    if label in (BETWEEN, REPEAT):
        raise SignwireError(f"The label {label} is Signwire's own: choose another")
    if not (0 < len(label) <= MAX_LABEL_CHARACTERS and label.isprintable()):
        raise SignwireError(
            f"The label {label[:80]!r} is not plain text of 1 to {MAX_LABEL_CHARACTERS} characters"
        )
