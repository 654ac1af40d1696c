"""The store that several machines share. docs/formats.md lists its keys."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from signwire.errors import SignwireError
from signwire.messages import Speech, Word
from signwire.store.interface import (
    CHOICES_S,
    DRAFT_S,
    VERSION,
    Entry,
    Preferences,
    Store,
    StoreError,
    entry_of,
    preferences_of,
    to_json,
)

_PREFIX = f"signwire:v{VERSION}"
_SESSIONS = f"{_PREFIX}:sessions"
# A hung Redis holds up a service's loop for this long, once. After that a thread waits for it.
_TIMEOUT_S = 0.5
_PROBE_S = 0.2
_SCAN_KEYS = 5000

# A word's text is in the stream alone. Its own key, which expires with it, says where. A revision
# takes the old entry out and adds a new one, and `place` keeps the order of the transcript.
_ADD = """
    if redis.call('EXISTS', KEYS[2]) == 1 then return end
    local entry = redis.call('XADD', KEYS[1], '*', 'id', ARGV[1], 'word', ARGV[2])
    redis.call('HSET', KEYS[2], 'place', entry, 'entry', entry, 'revision', ARGV[3])
    redis.call('PEXPIRE', KEYS[2], ARGV[4])
    redis.call('PEXPIRE', KEYS[1], ARGV[4], 'NX')
    redis.call('PEXPIRE', KEYS[1], ARGV[4], 'GT')
    redis.call('SADD', KEYS[3], ARGV[5])
"""
_REVISE = """
    local old = redis.call('HGET', KEYS[2], 'entry')
    if not old then return end
    local entry = redis.call('XADD', KEYS[1], '*', 'id', ARGV[1], 'word', ARGV[2])
    redis.call('XDEL', KEYS[1], old)
    redis.call('HSET', KEYS[2], 'entry', entry, 'revision', ARGV[3])
    redis.call('HDEL', KEYS[2], 'speech')
"""
_NOTE = """
    if redis.call('HGET', KEYS[1], 'revision') == ARGV[1] then
        redis.call('HSET', KEYS[1], 'speech', ARGV[2])
    end
"""
# These three take the stream's key, and what comes before a word's id in the word's own key.
_READ = """
    local from = redis.call('HGET', ARGV[1] .. ARGV[2], 'place') or '0-0'
    local rows = {from}
    for _, entry in ipairs(redis.call('XRANGE', KEYS[1], from, '+')) do
        local kept = redis.call('HMGET', ARGV[1] .. entry[2][2], 'place', 'entry', 'speech')
        if kept[2] == entry[1] then rows[#rows + 1] = {kept[1], entry[2][4], kept[3] or ''} end
    end
    return rows
"""
_ERASE = """
    for _, entry in ipairs(redis.call('XRANGE', KEYS[1], '-', '+')) do
        redis.call('DEL', ARGV[1] .. entry[2][2])
    end
    redis.call('DEL', KEYS[1], KEYS[3])
    redis.call('SREM', KEYS[2], ARGV[2])
"""
_EXPIRE = """
    while true do
        local entry = redis.call('XRANGE', KEYS[1], '-', '+', 'COUNT', 1)[1]
        if not entry then return redis.call('SREM', KEYS[2], ARGV[2]) end
        if redis.call('EXISTS', ARGV[1] .. entry[2][2]) == 1 then return end
        redis.call('XDEL', KEYS[1], entry[1])
    end
"""


class RedisStore(Store):
    def __init__(self, url: str, password: str | None, keep_s: float) -> None:
        self._keep_ms = max(1, round(keep_s * 1000))
        try:
            self._redis = redis.Redis.from_url(
                url,
                password=password,
                socket_timeout=_TIMEOUT_S,
                socket_connect_timeout=_TIMEOUT_S,
                # Once, for a pooled connection that a restart of the server has closed.
                retry=Retry(NoBackoff(), 1, (redis.ConnectionError,)),
                protocol=2,
            )
            parts = urlsplit(url)
        except ValueError as error:
            raise SignwireError("The Redis URL is not like redis://127.0.0.1:6379") from error
        self._where = parts.netloc.rpartition("@")[2] or parts.path  # Without the password.
        self._script = {
            text: self._redis.register_script(text)
            for text in (_ADD, _REVISE, _NOTE, _READ, _ERASE, _EXPIRE)
        }
        self._up, self._problem, self._closed = True, "", threading.Event()
        self._probing = threading.Lock()

    def preferences(self, session: str) -> Preferences:
        with self._reaching():
            batch = self._redis.pipeline(transaction=False)
            batch.hgetall(_key("choices", session)).get(_key("vocabulary", session))
            choices, vocabulary = batch.execute()
        fields = {name.decode(): value for name, value in choices.items()}
        return preferences_of(fields | ({"vocabulary": vocabulary} if vocabulary else {}))

    def change_preferences(self, session: str, changes: Mapping[str, object]) -> None:
        with self._reaching():
            batch = self._redis.pipeline()
            for name, value in changes.items():
                if name == "vocabulary":
                    batch.set(_key(name, session), to_json(value))
                else:
                    batch.hset(_key("choices", session), name, to_json(value))
            batch.expire(_key("choices", session), CHOICES_S)
            batch.execute()

    def draft(self, session: str) -> bytes | None:
        with self._reaching():
            draft = self._redis.get(_key("draft", session))
        return draft if isinstance(draft, bytes) else None

    def set_draft(self, session: str, draft: bytes | None) -> None:
        with self._reaching():
            if draft is None:
                self._redis.delete(_key("draft", session))
            else:
                self._redis.set(_key("draft", session), draft, ex=DRAFT_S)

    def drafting(self) -> list[str]:
        with self._reaching():
            found = set(self._redis.scan_iter(_key("draft", "*"), _SCAN_KEYS))
        return [key.decode().rpartition(":")[2] for key in found]

    def add(self, word: Word) -> None:
        keys = [_key("words", word.session), _word_key(word.session, word.id), _SESSIONS]
        self._run(_ADD, keys, word.id, to_json(word), word.revision, self._keep_ms, word.session)

    def revise(self, word: Word) -> None:
        keys = [_key("words", word.session), _word_key(word.session, word.id)]
        self._run(_REVISE, keys, word.id, to_json(word), word.revision)

    def note(self, speech: Speech) -> None:
        key = _word_key(speech.session, speech.word_id)
        self._run(_NOTE, [key], speech.revision, to_json(speech))

    def entry(self, session: str, word_id: str) -> Entry | None:
        _, entries = self._from(session, word_id)
        return next((entry for _, entry in entries if entry.word.id == word_id), None)

    def entries(self, session: str, after: str = "") -> list[Entry]:
        start, entries = self._from(session, after)
        return [entry for place, entry in entries if place > start]

    def last_id(self, session: str) -> str:
        with self._reaching():
            newest: Any = self._redis.xrevrange(_key("words", session), count=1)
        # The newest entry may be the revision of an earlier word.
        _, entries = self._from(session, newest[0][1][b"id"].decode() if newest else "")
        return entries[-1][1].word.id if entries else ""

    def sessions(self) -> list[str]:
        with self._reaching():
            names = self._listed()
            batch = self._redis.pipeline(transaction=False)
            for name in names:
                batch.exists(_key("words", name))
            return [name for name, exists in zip(names, batch.execute(), strict=True) if exists]

    def erase(self, session: str) -> None:
        keys = [_key("words", session), _SESSIONS, _key("draft", session)]
        self._run(_ERASE, keys, _word_key(session, ""), session)

    def expire(self) -> None:
        with self._reaching():
            batch = self._redis.pipeline(transaction=False)
            for name in self._listed():
                keys = [_key("words", name), _SESSIONS]
                self._script[_EXPIRE](keys, [_word_key(name, ""), name], batch)
            batch.execute()

    def appends_to_a_file(self) -> bool:
        """Whether what it is given outlasts a crash of the server."""
        with self._reaching():
            persistence: Any = self._redis.info("persistence")
        return bool(persistence["aof_enabled"])

    def close(self) -> None:
        self._closed.set()
        self._redis.close()

    def _listed(self) -> list[str]:
        return [name.decode() for name in set(self._redis.sscan_iter(_SESSIONS, count=_SCAN_KEYS))]

    def _from(self, session: str, word_id: str) -> tuple[list[int], list[tuple[list[int], Entry]]]:
        """A word's place, and in order every word that was added or revised from there on."""
        start, *rows = self._run(_READ, [_key("words", session)], _word_key(session, ""), word_id)
        entries = [(_place(place), entry_of(word, speech)) for place, word, speech in rows]
        return _place(start), sorted(entries, key=lambda each: each[0])

    def _run(self, script: str, keys: list[str], *values: str | int) -> Any:
        with self._reaching():
            return self._script[script](keys, values)

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        if not self._up:
            raise StoreError(self._problem)
        try:
            yield
        except redis.RedisError as error:
            # A refused command's text may quote the word that was being stored.
            cause = str(error).partition(" of pipeline caused error: ")
            self._problem = (
                f"Cannot use Redis at {self._where}: {(cause[2] or cause[0]).strip('.')}"
            )
            if not isinstance(error, redis.ResponseError) and self._probing.acquire(blocking=False):
                self._up = False
                threading.Thread(target=self._probe, daemon=True).start()
            raise StoreError(self._problem) from error

    def _probe(self) -> None:
        while not (self._up or self._closed.wait(_PROBE_S)):
            with suppress(redis.RedisError):
                self._up = bool(self._redis.ping())
        self._probing.release()


def _key(kind: str, session: str) -> str:
    return f"{_PREFIX}:{kind}:{session}"


def _word_key(session: str, word_id: str) -> str:
    return f"{_key('word', session)}:{word_id}"


def _place(entry: bytes) -> list[int]:
    return list(map(int, entry.split(b"-")))
