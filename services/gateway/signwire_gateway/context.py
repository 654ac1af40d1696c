"""What every route works with, and the checks that come before it."""

import asyncio
from dataclasses import dataclass
from typing import Annotated, Any

from litestar.connection import ASGIConnection
from litestar.di import NamedDependency
from litestar.exceptions import NotAuthorizedException, PermissionDeniedException
from litestar.params import PathParameter, SkipValidation
from msgspec.structs import replace

from signwire.messages import NAME_PATTERN, State
from signwire.packs.shelf import Shelf
from signwire.settings import Settings
from signwire.store import Preferences, Store, StoreError
from signwire_gateway.access import Access
from signwire_gateway.drawings import Drawings
from signwire_gateway.hub import Hub
from signwire_gateway.teaching import Teacher
from signwire_gateway.transcripts import Transcripts

Connection = ASGIConnection[Any, Any, Any, Any]


@dataclass(frozen=True)
class Context:
    settings: Settings
    access: Access
    shelf: Shelf
    store: Store
    hub: Hub
    transcripts: Transcripts
    drawings: Drawings
    teacher: Teacher

    async def state(self, session: str) -> State:
        """While the store is away it is as last heard, so that a page can still connect."""
        try:
            state = (await asyncio.to_thread(self.store.preferences, session)).state(session, False)
        except StoreError:
            state = self.hub.states.get(session, Preferences().state(session, False))
        return replace(state, live=session in self.hub.live)


Given = NamedDependency[SkipValidation[Context]]
Session = Annotated[str, PathParameter(pattern=NAME_PATTERN, description="The session's name.")]


def token_of(connection: Connection) -> str:
    """A browser cannot set a header on a WebSocket or an <img>, so the query may hold it."""
    header = connection.headers.get("authorization", "")
    return header.removeprefix("Bearer ") or connection.query_params.get("token", "")


def check_token(connection: Connection, _: object) -> None:
    access: Access = connection.app.state.context.access
    token, session = token_of(connection), connection.path_params.get("session")
    if not access.admits(token):
        raise NotAuthorizedException("This Signwire needs its access token")
    if session is not None and not access.opens(token, session):
        raise PermissionDeniedException("This token does not open that session")
