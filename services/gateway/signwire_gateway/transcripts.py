"""A session's words as clients read, resume and change them."""

import asyncio
import re
import secrets
import time
from weakref import WeakValueDictionary

from litestar.exceptions import NotFoundException
from msgspec.structs import asdict, replace

from signwire.errors import SignwireError
from signwire.messages import Erased, Revision, Word
from signwire.store import Entry, Store, StoreError
from signwire.store.outbox import Outbox
from signwire_gateway.hub import Hub
from signwire_gateway.limits import LIMITS, check_length

# A word is published before it is stored, and a quick app can answer in between.
_STORING_S = 0.3


class Transcripts:
    """Each change is stored, and then announced on the bus. A session's changes take turns."""

    def __init__(self, store: Store, outbox: Outbox, hub: Hub) -> None:
        self._store, self._outbox, self._hub = store, outbox, hub
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def read(self, session: str, after: str = "") -> list[Entry]:
        entries = await asyncio.to_thread(self._store.entries, session, after)
        return [entry for entry in entries if not entry.word.deleted]

    async def type_line(self, session: str, text: str) -> Word:
        text = _one_line(text)
        self._hub.count_change(session)
        self._hub.count_speech(session, text)
        word = Word(
            session=session,
            stream=time.time(),
            seq=0,
            time=0,
            id=f"{session}-typed-{secrets.token_hex(6)}",
            text=text,
            spelled="",
            alternatives=[],
            start=0,
            end=0,
            confidence=1,
            unsure=False,
            typed=True,
        )
        async with self._turn(session):
            try:
                await asyncio.to_thread(self._store.add, word)
            except StoreError:  # It is spoken all the same.
                self._outbox.add_word(self._store, word)
            self._hub.send(word)
        return word

    async def change(self, session: str, word_id: str, text: str | None, speak: bool) -> Word:
        """To choose a word's text, or to have it spoken, is to be sure of it."""
        self._hub.count_change(session)
        async with self._turn(session):
            word = await self._word(session, word_id)
            if text is not None and (text := _one_line(text)) != word.text:
                others = dict.fromkeys([word.text, *word.alternatives])
                word = replace(word, text=text, alternatives=[x for x in others if x != text][:3])
            if speak:
                self._hub.count_speech(session, word.text)
                word = replace(word, held=False, late=False)
            return await self._revise(replace(word, unsure=False), speak)

    async def delete(self, session: str, word_id: str) -> None:
        """Its id stays, since a client may resume from it."""
        self._hub.count_change(session)
        async with self._turn(session):
            word = await self._word(session, word_id)
            blank = replace(word, text="", spelled="", alternatives=[], deleted=True)
            await self._revise(blank, speak=False)

    async def erase(self, session: str) -> None:
        self._hub.count_change(session)
        async with self._turn(session):
            await asyncio.to_thread(self._outbox.forget_words, session)
            await asyncio.to_thread(self._store.erase, session)
            self._hub.send(Erased(session=session))

    def _turn(self, session: str) -> asyncio.Lock:
        return self._turns.setdefault(session, asyncio.Lock())

    async def _word(self, session: str, word_id: str) -> Word:
        if (entry := await asyncio.to_thread(self._store.entry, session, word_id)) is None:
            await asyncio.sleep(_STORING_S)
            entry = await asyncio.to_thread(self._store.entry, session, word_id)
        if entry is None or entry.word.deleted:
            raise NotFoundException("That word is no longer in the transcript")
        return entry.word

    async def _revise(self, word: Word, speak: bool) -> Word:
        word = replace(word, revision=word.revision + 1)
        await asyncio.to_thread(self._store.revise, word)
        self._hub.send(Revision(**asdict(word), speak=speak))
        return word


def _one_line(text: str) -> str:
    check_length(text, LIMITS.line_characters)
    # Control characters could give orders to a terminal that prints the word.
    if not (line := " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())):
        raise SignwireError("There is no text")
    return line
