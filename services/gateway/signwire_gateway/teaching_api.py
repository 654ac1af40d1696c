"""The HTTP routes by which a page or an app teaches its own signs."""

import asyncio
from typing import Annotated, Any

from litestar import Request, delete, get, post
from litestar.params import FromQuery, JSONBody
from msgspec import Meta, Struct

from signwire.errors import SignwireError
from signwire_gateway.context import Given, Session
from signwire_gateway.teaching import Lessons, Taken, Taught


class Recording(Struct, forbid_unknown_fields=True):
    label: Annotated[str, Meta(description="A letter, a digit or a whole word.")]
    seconds: Annotated[float, Meta(ge=0.5, le=6)] = 3
    moving: bool = False
    crops: Annotated[bool, Meta(description="Also saves small grey pictures of the hand.")] = False


@get("/sessions/{session:str}/takes")
async def read_takes(context: Given, session: Session) -> Lessons:
    """The signs that have been recorded, and the pack that was taught from them."""
    return await context.teacher.lessons(session)


@post("/sessions/{session:str}/takes")
async def record_take(
    context: Given, request: Request[Any, Any, Any], session: Session, data: JSONBody[Recording]
) -> Taken:
    """Records the session's hands from now, and answers when they are saved. Hang up to cancel."""
    recording = asyncio.create_task(
        context.teacher.record(session, data.label, data.seconds, data.moving, data.crops)
    )
    hang_up = asyncio.ensure_future(request.receive())
    await asyncio.wait([recording, hang_up], return_when=asyncio.FIRST_COMPLETED)
    hang_up.cancel()
    if recording.cancel():
        raise SignwireError("The take was cancelled")
    return recording.result()


@delete("/sessions/{session:str}/takes")
async def forget_takes(
    context: Given, session: Session, label: FromQuery[str | None] = None
) -> None:
    """Deletes one `label`'s takes, or else every take and the taught pack."""
    await context.teacher.forget(session, label)


@post("/sessions/{session:str}/pack")
async def train_pack(context: Given, session: Session) -> Taught:
    """Adapts the takes' alphabet to them, and switches the session to it. It takes some seconds."""
    return await context.teacher.train(session)


ROUTES = [read_takes, record_take, forget_takes, train_pack]
