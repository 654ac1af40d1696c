"""The HTTP routes. Their types and docstrings are the OpenAPI description."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from importlib.metadata import version
from typing import Annotated, Any

from litestar import Request, Response, delete, get, patch, post, put
from litestar.exceptions import PermissionDeniedException
from litestar.params import FromPath, FromQuery, JSONBody, PathParameter
from litestar.response import Stream
from msgspec import Meta, Struct

from signwire.devices import is_camera
from signwire.errors import SignwireError
from signwire.messages import Configure, State, Video, Vocabulary, Word
from signwire.store import Entry, StoreError
from signwire.vocabulary import parse_vocabulary
from signwire_gateway.context import Context, Given, Session, token_of
from signwire_gateway.limits import LIMITS, Limits
from signwire_gateway.teaching import is_offered

_Request = Request[Any, Any, Any]


class Alphabet(Struct):
    name: str
    letters: list[str]


class About(Struct):
    version: str
    camera: Annotated[str | None, Meta(description="The session of capture's source, if any.")]
    mirrored: Annotated[bool, Meta(description="Whether that is a camera, best shown mirrored.")]
    censor: bool
    alphabet: Annotated[str, Meta(description="The alphabet of a session that has chosen none.")]
    alphabets: list[Alphabet]
    limits: Limits


class NewSession(Struct):
    session: str
    token: Annotated[str, Meta(description="Opens this session and no other.")]


class Choices(Struct, forbid_unknown_fields=True):
    paused: bool | None = None
    confirm: bool | None = None
    alphabet: str | None = None


class Terms(Struct):
    text: Vocabulary


class Line(Struct):
    text: str


class Change(Struct, forbid_unknown_fields=True):
    text: Annotated[str | None, Meta(description="Takes the place of the word's text.")] = None
    speak: Annotated[bool, Meta(description="Repeats the word, or confirms it.")] = False


class Spelling(Struct):
    text: str
    pace: Annotated[float, Meta(ge=0.5, le=5, description="Letters a second.")] = 1.5
    left_handed: bool = False


@get("/about")
async def about(context: Given) -> About:
    """What this Signwire offers, and its limits."""
    alphabets = []
    for name in filter(is_offered, context.shelf.folders()):
        with suppress(SignwireError):  # A damaged pack says why when it is chosen by name.
            alphabets.append(Alphabet(name, context.shelf.load(name).letters))
    return About(
        version=version("signwire"),
        camera=context.access.camera,
        mirrored=is_camera(context.settings.source),
        censor=context.settings.censor,
        alphabet=context.shelf.default_name,
        alphabets=alphabets,
        limits=LIMITS,
    )


@post("/sessions")
async def make_session(context: Given, request: _Request) -> NewSession:
    """Makes a session for a camera or for landmarks of your own."""
    if not context.access.makes_sessions(token_of(request)):
        raise PermissionDeniedException("Only the access token makes sessions")
    return NewSession(*context.access.new_session())


@get("/sessions")
async def list_sessions(context: Given, request: _Request) -> list[State]:
    """The sessions that are live or have a transcript, of those that the token opens."""
    names = {*context.hub.live, context.access.camera}
    with suppress(StoreError):  # Those that are live can be followed without it.
        names.update(await asyncio.to_thread(context.store.sessions))
    token = token_of(request)
    opened = sorted(name for name in names if name and context.access.opens(token, name))
    return [await context.state(name) for name in opened]


@get("/sessions/{session:str}")
async def read_session(context: Given, session: Session) -> State:
    """A session's settings."""
    return await context.state(session)


@patch("/sessions/{session:str}")
async def change_session(context: Given, session: Session, data: JSONBody[Choices]) -> State:
    """Changes the settings that are given. They are in force when it answers."""
    alphabet = "" if data.alphabet == context.shelf.default_name else data.alphabet
    if alphabet:
        if not is_offered(alphabet, session):
            raise SignwireError(f"There is no alphabet {alphabet!r}")
        context.shelf.load(alphabet)
    asked = Configure(session=session, paused=data.paused, confirm=data.confirm, alphabet=alphabet)
    return await context.hub.configure(asked)


@get("/sessions/{session:str}/vocabulary")
async def read_vocabulary(context: Given, session: Session) -> Terms:
    """The session's own names and terms."""
    return Terms((await asyncio.to_thread(context.store.preferences, session)).vocabulary)


@put("/sessions/{session:str}/vocabulary")
async def write_vocabulary(context: Given, session: Session, data: JSONBody[Terms]) -> Terms:
    """Replaces the session's own names and terms."""
    parse_vocabulary(data.text, "The vocabulary")
    await context.hub.configure(
        Configure(session=session, vocabulary=data.text),
        done=lambda: context.store.preferences(session).vocabulary == data.text,
    )
    return data


@get("/sessions/{session:str}/transcript")
async def read_transcript(
    context: Given, session: Session, after: FromQuery[str] = ""
) -> list[Entry]:
    """The words in order, from the start or `after` the one with that id."""
    return await context.transcripts.read(session, after)


@get("/sessions/{session:str}/transcript.txt", media_type="text/plain")
async def save_transcript(context: Given, session: Session) -> Response[str]:
    """The transcript as plain text. A word that is unsure or unconfirmed is written `(so?)`."""
    words = [entry.word for entry in await context.transcripts.read(session)]
    text = " ".join(f"({w.text}?)" if w.unsure or w.held else w.text for w in words)
    headers = {"content-disposition": 'attachment; filename="transcript.txt"'}
    return Response(text + "\n", headers=headers)


@delete("/sessions/{session:str}/transcript")
async def erase_transcript(context: Given, session: Session) -> None:
    """Erases every word."""
    await context.transcripts.erase(session)


@post("/sessions/{session:str}/words")
async def type_line(context: Given, session: Session, data: JSONBody[Line]) -> Word:
    """Speaks a typed line, and adds it to the transcript."""
    return await context.transcripts.type_line(session, data.text)


@patch("/sessions/{session:str}/words/{word_id:str}")
async def change_word(
    context: Given, session: Session, word_id: FromPath[str], data: JSONBody[Change]
) -> Word:
    """Replaces, confirms or repeats a word."""
    return await context.transcripts.change(session, word_id, data.text, data.speak)


@delete("/sessions/{session:str}/words/{word_id:str}")
async def delete_word(context: Given, session: Session, word_id: FromPath[str]) -> None:
    """Deletes a word."""
    await context.transcripts.delete(session, word_id)


@get("/sessions/{session:str}/video.mjpeg", media_type="multipart/x-mixed-replace; boundary=frame")
async def watch_video(context: Given, session: Session) -> Stream:
    """The censored video, as MJPEG."""
    context.hub.check_room(session)
    return Stream(_mjpeg(context, session))


async def _mjpeg(context: Context, session: str) -> AsyncIterator[bytes]:
    with context.hub.listen(session, [Video]) as mailbox:
        yield b"--frame\r\n"
        while isinstance(video := await mailbox.take(), Video):
            # A browser shows a picture only once the boundary after it has come.
            head = b"Content-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(video.pixels)
            yield head + video.pixels + b"\r\n--frame\r\n"


@get("/handshapes/{name:str}", media_type="image/png")
async def handshape(
    context: Given, name: Annotated[str, PathParameter(pattern=r"^[a-z]\.png$")]
) -> Response[bytes]:
    """An ASL letter, such as `a.png`, by the rendered hand."""
    picture = await context.drawings.letter(name[0])
    return Response(picture, headers={"cache-control": "private, max-age=86400"})


@post("/spelling", media_type="video/mp4", status_code=200)
async def spelling(context: Given, data: JSONBody[Spelling]) -> bytes:
    """A video of the rendered hand that fingerspells the text."""
    return await context.drawings.spelling(data.text, data.pace, data.left_handed)


ROUTES = [
    *(about, make_session, list_sessions, read_session, change_session),
    *(read_vocabulary, write_vocabulary, read_transcript, save_transcript, erase_transcript),
    *(type_line, change_word, delete_word, watch_video, handshape, spelling),
]
