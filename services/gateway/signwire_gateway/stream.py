"""The WebSocket: a session's messages as JSON one way, and a camera or landmarks the other."""

import asyncio
import time
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated, Any, Literal

import msgspec
from litestar import WebSocket, websocket
from litestar.exceptions import WebSocketDisconnect
from litestar.params import FromQuery
from msgspec import Meta, Struct
from msgspec.structs import replace

from signwire.errors import SignwireError
from signwire.messages import (
    MAX_HANDS,
    Cover,
    Draft,
    End,
    Erased,
    Hands,
    Message,
    Prediction,
    Revision,
    Sound,
    Speech,
    State,
    Video,
    Word,
    as_json,
)
from signwire.store.bookmark import Bookmark
from signwire_gateway.context import Context, Given, Session
from signwire_gateway.hub import TakenOverError
from signwire_gateway.limits import BusyError
from signwire_gateway.mailbox import FellBehindError, Mailbox
from signwire_gateway.uplink import Point, Uplink

_Socket = WebSocket[Any, Any, Any]

_USUAL = (Prediction, Draft, Word, Revision, Erased, Speech, Cover, State, End)
_TOPICS = {kind.topic: kind for kind in (*_USUAL, Hands, Video, Sound)}
_ALIVE_EVERY_S = 2.0
_MIND_EVERY_S = 0.5
_FAREWELL_S = 1.0
_UNPLAYED_SOUNDS = 64
_REFUSED = 1008
_CLOSE_CODES: dict[type[BaseException], int] = {
    TakenOverError: 4409,
    BusyError: 1013,
    FellBehindError: 1013,
}
_PLAY_PROBLEMS = {
    "blocked": "The browser blocked the sound. Click the page to allow it",
    "failed": "The browser could not play the sound",
}


class _Sent(Struct, tag_field="topic", tag=str.lower):
    pass


class Landmarks(_Sent):
    time: float
    hands: Annotated[
        list[Annotated[list[Point], Meta(min_length=21, max_length=21)]], Meta(max_length=MAX_HANDS)
    ]


class Finish(_Sent, tag="end"):
    pass


class Played(_Sent):
    word_id: str
    revision: int
    problem: Literal["blocked", "failed"] | None = None


_DECODER = msgspec.json.Decoder(Landmarks | Finish | Played)


@websocket("/sessions/{session:str}/stream")
async def stream(
    socket: _Socket,
    context: Given,
    session: Session,
    topics: FromQuery[str | None] = None,
    after: FromQuery[str | None] = None,
) -> None:
    await socket.accept()
    try:
        with context.hub.listen(session, _kinds(topics)) as mailbox:
            bookmark = await asyncio.to_thread(Bookmark, context.store, session, after)
            await _Conversation(socket, context, session, mailbox, bookmark).run()
    except* WebSocketDisconnect:
        pass
    except* SignwireError as errors:
        await _refuse(socket, errors.exceptions[0])


class _Conversation:
    def __init__(
        self, socket: _Socket, context: Context, session: str, mailbox: Mailbox, bookmark: Bookmark
    ) -> None:
        self._socket, self._context, self._session = socket, context, session
        self._mailbox, self._bookmark = mailbox, bookmark
        self._words_in_order = asyncio.Lock()
        self._uplink = Uplink(session)
        self._unplayed: deque[Sound] = deque(maxlen=_UNPLAYED_SOUNDS)

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._tell(tasks))
                tasks.create_task(self._hear())
                tasks.create_task(self._mind_silence())
        finally:
            self._publish(self._uplink.end("lost"))
            self._publish(
                _speech_of(sound, "The page closed before it was played")
                for sound in self._unplayed
            )

    async def _tell(self, tasks: asyncio.TaskGroup) -> None:
        state = await self._context.state(self._session)
        await self._socket.send_text(as_json(state))
        await self._say_alive()
        tasks.create_task(self._keep_alive())
        while True:
            message = await self._mailbox.take()
            if type(message) is Word:
                await self._catch_up(message)
                continue
            if isinstance(message, State):
                if message == state:
                    continue
                state = message
            elif isinstance(message, End) and message.stage == "assembler":
                state = replace(state, live=False)
            elif isinstance(message, Sound):
                self._unplayed.append(replace(message, mp3=b""))
            await self._socket.send_text(as_json(message))

    async def _keep_alive(self) -> None:
        """In a task of its own, so that the video does not wait for a slow store."""
        while True:
            await asyncio.sleep(_ALIVE_EVERY_S)
            await self._say_alive()

    async def _say_alive(self) -> None:
        after = await self._catch_up()
        await self._socket.send_json({"topic": "alive", "after": after})

    async def _catch_up(self, newest: Word | None = None) -> str | None:
        """Sends the words that the bus lost, or that came while the client was away.

        Returns the place in the store up to which all have been sent.
        """
        async with self._words_in_order:
            if Word in self._mailbox.kinds:
                words = await asyncio.to_thread(list[Word], self._bookmark.missed())
                if newest and self._bookmark.is_new(newest):
                    words.append(newest)
                for word in words:
                    await self._socket.send_text(as_json(word))
            return self._bookmark.after

    async def _hear(self) -> None:
        while (event := await self._socket.receive())["type"] == "websocket.receive":
            self._mailbox.check()
            now = time.monotonic()
            if (data := event.get("bytes")) is not None:
                self._publish_camera(self._uplink.frame(data, now))
                continue
            try:
                sent = _DECODER.decode(event.get("text") or "")
            except (msgspec.DecodeError, RecursionError) as error:
                raise SignwireError(f"That is not a message of this API: {error}") from error
            match sent:
                case Landmarks():
                    self._publish_camera(self._uplink.landmarks(sent.time, sent.hands, now))
                case Finish():
                    self._publish(self._uplink.end("finished"))
                case Played():
                    self._publish(self._speech(sent))
        raise WebSocketDisconnect(detail="closed")

    async def _mind_silence(self) -> None:
        while True:
            await asyncio.sleep(_MIND_EVERY_S)
            self._publish(self._uplink.lapse(time.monotonic()))

    def _speech(self, played: Played) -> Iterable[Speech]:
        for sound in self._unplayed:
            if (sound.word_id, sound.revision) == (played.word_id, played.revision):
                self._unplayed.remove(sound)
                return [_speech_of(sound, played.problem and _PLAY_PROBLEMS[played.problem])]
        return []

    def _publish_camera(self, messages: Iterable[Message]) -> None:
        self._publish(messages)
        self._context.hub.claim_camera(self._session, self._mailbox)

    def _publish(self, messages: Iterable[Message]) -> None:
        for message in messages:
            self._context.hub.send(message)


def _speech_of(sound: Sound, problem: str | None) -> Speech:
    return Speech(
        **sound.header(),
        word_id=sound.word_id,
        revision=sound.revision,
        text=sound.text,
        spoken=problem is None,
        voice=sound.voice,
        problem=problem,
    )


def _kinds(topics: str | None) -> list[type[Message]]:
    if topics is None:
        return list(_USUAL)
    names = set(filter(None, topics.split(",")))
    if unknown := names - {*_TOPICS, "alive", "error"}:
        raise SignwireError(f"There is no topic {min(unknown)!r}. Choose from {', '.join(_TOPICS)}")
    return [kind for name, kind in _TOPICS.items() if name in names]


async def _refuse(socket: _Socket, error: BaseException) -> None:
    with suppress(WebSocketDisconnect, TimeoutError):
        async with asyncio.timeout(_FAREWELL_S):
            await socket.send_json({"topic": "error", "detail": str(error)})
            await socket.close(_CLOSE_CODES.get(type(error), _REFUSED))
