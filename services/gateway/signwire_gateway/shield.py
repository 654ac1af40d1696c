"""Keeps other web sites out, before a request reaches any route."""

from collections.abc import Collection
from urllib.parse import urlsplit

from litestar.datastructures import Headers, MutableScopeHeaders
from litestar.enums import ScopeType
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp, Message, Receive, Scope, Send
from msgspec import json

from signwire.addresses import is_loopback

_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' blob: data:; "
    "media-src 'self' blob: data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    # An <img> on another site sends no Origin, and could otherwise show the video.
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
}


class Shield:
    """With a token any Host will do, since a site that borrows the address has no token."""

    def __init__(self, app: ASGIApp, origins: Collection[str], any_host: bool) -> None:
        self._app, self._origins, self._any_host = app, origins, any_host

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableScopeHeaders.from_message(message)
                headers.update(_HEADERS)
                headers.setdefault("cache-control", "no-store")
            await send(message)

        if not (objection := self._objection(Headers.from_scope(scope))):
            await self._app(scope, receive, send_with_headers)
        elif scope["type"] == ScopeType.WEBSOCKET:
            await send({"type": "websocket.close", "code": 1008, "reason": None})
        else:
            body = json.encode({"status_code": 403, "detail": objection})
            await ASGIResponse(body=body, status_code=403)(scope, receive, send_with_headers)

    def _objection(self, headers: Headers) -> str | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin", "").lower()
        if not (self._any_host or is_loopback(_host_name(host))):
            return "Without --token, Signwire answers only to localhost and 127.0.0.1"
        if origin and origin not in (f"http://{host}", f"https://{host}", *self._origins):
            return "This web site is not among Signwire's --origins"
        return None


def _host_name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""
