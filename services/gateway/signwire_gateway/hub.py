"""Joins the bus to the clients of each session. Only the web server's thread uses it."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache

from signwire.errors import SignwireError
from signwire.messages import Configure, End, Hands, Message, Prediction, Sound, State, Video, Watch
from signwire.service import Interest, Output
from signwire_gateway.limits import LIMITS, Allowance, BusyError
from signwire_gateway.mailbox import Mailbox

# These come with every frame, so the bus is asked only for those that a client wants.
_ON_DEMAND = (Hands, Prediction)
_LIVE_S = 3.0  # The assembler says so every second.
_ANSWER_S, _ASK_EVERY_S = 3.0, 0.5
_STORING_S = 0.1  # The assembler may answer before its change has reached the store.


class TakenOverError(SignwireError):
    """Another connection now sends the session's camera."""


class UnansweredError(SignwireError):
    """A service that is needed is not running."""


@dataclass
class _Room:
    mailboxes: list[Mailbox] = field(default_factory=list)
    camera: Mailbox | None = None  # That of the connection that sends frames.


class Hub:
    def __init__(
        self, send: Callable[[Output], None], max_sessions: int, drops: Counter[str]
    ) -> None:
        self.send, self._max_sessions, self._drops = send, max_sessions, drops
        self.live: dict[str, float] = {}  # When each was last said to have a stream.
        self.states: dict[str, State] = {}  # The last heard of each session that is here or live.
        self.kept_house_at = time.monotonic()
        self._rooms: dict[str, _Room] = {}
        self._changes = lru_cache(4 * max_sessions)(lambda _: Allowance(LIMITS.changes_per_s))
        self._speech = lru_cache(4 * max_sessions)(
            lambda _: Allowance(LIMITS.spoken_characters_per_s, 2 * LIMITS.line_characters)
        )

    @property
    def sessions(self) -> int:
        return len(self._rooms)

    def deliver(self, messages: Iterable[Message]) -> None:
        for message in messages:
            self._deliver(message)

    def _deliver(self, message: Message) -> None:
        match message:
            case State():
                self.states[message.session] = message
                if message.live:
                    self.live[message.session] = time.monotonic()
            case End(stage="assembler"):
                self.live.pop(message.session, None)
        if room := self._rooms.get(message.session):
            wanting = [box for box in room.mailboxes if type(message) in box.kinds]
            if isinstance(message, Sound):  # However many pages are open, a word sounds once.
                wanting = [box for box in wanting if box is room.camera] or wanting[-1:]
            for mailbox in wanting:
                mailbox.put(message)

    def check_room(self, session: str) -> None:
        room = self._rooms.get(session)
        if room is None and len(self._rooms) >= self._max_sessions:
            raise BusyError(f"Signwire is full: its limit on sessions is {self._max_sessions}")
        if room and len(room.mailboxes) >= LIMITS.connections_per_session:
            raise BusyError(f"The limit is {LIMITS.connections_per_session} connections a session")

    @contextmanager
    def listen(self, session: str, kinds: Collection[type[Message]]) -> Iterator[Mailbox]:
        self.check_room(session)
        with self._join(session, kinds) as mailbox:
            yield mailbox

    @contextmanager
    def _join(self, session: str, kinds: Collection[type[Message]]) -> Iterator[Mailbox]:
        room, mailbox = self._rooms.setdefault(session, _Room()), Mailbox(kinds, self._drops)
        room.mailboxes.append(mailbox)
        self._ask_for(session, kinds, wanted=True)
        try:
            yield mailbox
        finally:
            self._ask_for(session, kinds, wanted=False)
            room.mailboxes.remove(mailbox)
            if not room.mailboxes:
                del self._rooms[session]

    def claim_camera(self, session: str, mailbox: Mailbox) -> None:
        room = self._rooms[session]
        if room.camera and room.camera is not mailbox:
            room.camera.fail(TakenOverError("Another tab or app has taken this session's camera"))
        room.camera = mailbox

    def count_change(self, session: str) -> None:
        self._changes(session).spend(time.monotonic(), "changes")

    def count_speech(self, session: str, text: str) -> None:
        """All sessions share one voice, which one of them must not keep to itself."""
        self._speech(session).spend(time.monotonic(), "characters to speak", len(text))

    async def configure(self, asked: Configure, done: Callable[[], bool] | None = None) -> State:
        """Returns once the assembler has answered, so a pause is in force by then.

        `done` checks whatever the answer does not show, and may wait on the store.
        """
        self.count_change(asked.session)
        with self._join(asked.session, [State]) as mailbox:
            deadline = time.monotonic() + _ANSWER_S
            while time.monotonic() < deadline:
                self.send(asked)
                with suppress(TimeoutError):
                    async with asyncio.timeout(_ASK_EVERY_S):
                        while not _answers(state := await mailbox.take(), asked):
                            pass
                    assert isinstance(state, State)
                    if done is None or await asyncio.to_thread(done):
                        return state
                    await asyncio.sleep(_STORING_S)
        raise UnansweredError("Signwire's assembler did not answer. Try again")

    def keep_house(self) -> None:
        """Called each second. It forgets sessions that have gone, and keeps the video coming."""
        self.kept_house_at = time.monotonic()
        self.live = {s: at for s, at in self.live.items() if time.monotonic() - at < _LIVE_S}
        self.states = {s: x for s, x in self.states.items() if s in self.live or s in self._rooms}
        for session, room in self._rooms.items():
            if any(Video in mailbox.kinds for mailbox in room.mailboxes):
                self.send(Watch(session=session))

    def _ask_for(self, session: str, kinds: Collection[type[Message]], wanted: bool) -> None:
        for kind in kinds:
            if kind in _ON_DEMAND:
                self.send(Interest(kind, session, wanted))
            elif kind is Video and wanted:
                self.send(Watch(session=session))


def _answers(state: Message, asked: Configure) -> bool:
    return (
        isinstance(state, State)
        and asked.paused in (None, state.paused)
        and asked.confirm in (None, state.confirm)
        and asked.alphabet in (None, state.alphabet or "")
    )
