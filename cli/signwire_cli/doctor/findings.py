"""What a check can say."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from signwire.errors import SignwireError
from signwire.settings import Settings


class Finding(NamedTuple):
    """A `note` is of something that these settings can do without."""

    level: Literal["ok", "note", "FAULT"]
    text: str


class Check(NamedTuple):
    """`advice` follows an error whose own text does not say how to mend it."""

    look: Callable[[Settings], Finding]
    advice: str = ""

    def __str__(self) -> str:
        return f"the check of {self.look.__name__}"


def ok(text: str) -> Finding:
    return Finding("ok", text)


def note(text: str) -> Finding:
    return Finding("note", text)


def fault(text: str) -> Finding:
    return Finding("FAULT", text)


def finding_of(check: Check, settings: Settings) -> Finding:
    try:
        return check.look(settings)
    except SignwireError as error:
        return fault(". ".join(filter(None, [str(error).rstrip("."), check.advice])))
    except ImportError as error:
        return fault(f"{error}. {library_advice(error) or 'Install Signwire again'}")


def library_advice(error: ImportError) -> str | None:
    """How to get the system's library that an import lacked, if that is why it failed."""
    if re.search(r"\blib[\w.+-]*\.so[.\d]*: ", str(error)):
        return "On Debian or Ubuntu: sudo apt install libgl1 libglib2.0-0"
    return None
