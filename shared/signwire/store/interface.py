"""What either store does. Any method may raise `StoreError`, and any thread may call it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

import msgspec
from msgspec import Struct

from signwire.errors import SignwireError
from signwire.messages import Speech, State, Word

VERSION = 1
CHOICES_S = 30 * 86_400
"""How long after a session's last use its preferences are kept. Its vocabulary is kept for ever."""
DRAFT_S = 600
"""Long enough for a failed assembler to be replaced."""


class StoreError(SignwireError):
    """The store cannot be reached or written just now."""


class Preferences(Struct, kw_only=True, frozen=True):
    """What a session's user has chosen."""

    paused: bool = False
    confirm: bool = False
    alphabet: str | None = None
    vocabulary: str = ""

    def state(self, session: str, live: bool) -> State:
        return State(
            session=session,
            paused=self.paused,
            confirm=self.confirm,
            alphabet=self.alphabet,
            live=live,
        )


class Entry(Struct, frozen=True):
    """A word as it now stands, and how its last speaking went."""

    word: Word
    speech: Speech | None


class Store(ABC):
    def check(self) -> None:
        self.draft("check")

    def answers(self) -> bool:
        try:
            self.check()
        except StoreError:
            return False
        return True

    @abstractmethod
    def preferences(self, session: str) -> Preferences: ...

    @abstractmethod
    def change_preferences(self, session: str, changes: Mapping[str, object]) -> None:
        """Sets the fields that are named. Even with none, it counts as a use of the session."""

    @abstractmethod
    def draft(self, session: str) -> bytes | None: ...

    @abstractmethod
    def set_draft(self, session: str, draft: bytes | None) -> None: ...

    @abstractmethod
    def drafting(self) -> list[str]:
        """The sessions that have a draft."""

    @abstractmethod
    def add(self, word: Word) -> None:
        """A word that is already there stays as it is."""

    @abstractmethod
    def revise(self, word: Word) -> None:
        """The word keeps its place and its expiry, and its old text is gone."""

    @abstractmethod
    def note(self, speech: Speech) -> None:
        """It is kept only if its word has not been revised since."""

    @abstractmethod
    def entry(self, session: str, word_id: str) -> Entry | None: ...

    @abstractmethod
    def entries(self, session: str, after: str = "") -> list[Entry]:
        """In order, deleted words too. If `after` is no stored word's id, all are later than it."""

    @abstractmethod
    def last_id(self, session: str) -> str: ...

    @abstractmethod
    def sessions(self) -> list[str]:
        """Those that have a transcript."""

    @abstractmethod
    def erase(self, session: str) -> None:
        """Its words and its draft."""

    @abstractmethod
    def expire(self) -> None:
        """Removes what has expired, which reading already leaves out."""

    @abstractmethod
    def close(self) -> None: ...


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def entry_of(word: str | bytes, speech: str | bytes | None) -> Entry:
    decode = msgspec.json.decode
    return Entry(decode(word, type=Word), decode(speech, type=Speech) if speech else None)


def preferences_of(fields: Mapping[str, str | bytes]) -> Preferences:
    return msgspec.convert({k: msgspec.json.decode(v) for k, v in fields.items()}, Preferences)
