"""Follows a session from your own program. It loads no OpenCV, NumPy or inference runtime."""

import logging
import re
import time
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from ssl import SSLCertVerificationError, SSLContext
from typing import TypeVar
from urllib.parse import quote, urlencode, urlsplit

import msgspec
from websockets.exceptions import ConnectionClosed, InvalidHandshake
from websockets.frames import CloseCode
from websockets.sync.client import ClientConnection, connect

from signwire.errors import SignwireError
from signwire.messages import KINDS, Message, Prediction, State, Word

_Kind = TypeVar("_Kind", bound=Message)

# The gateway says that it is alive every two seconds.
_SILENCE_S = 6.0
_RETRY_S = 0.25
_REMEMBERED_WORDS = 4096
_MAX_MESSAGE_BYTES = 4 << 20
_REFUSALS = (400, 401, 403, 404)

_log = logging.getLogger(__name__)


class _Envelope(msgspec.Struct):
    topic: str
    after: str | None = None
    detail: str = ""


class Client:
    """It waits for the gateway and reconnects by itself. A refusal raises `SignwireError`."""

    def __init__(
        self,
        address: str = "http://127.0.0.1:7473",
        session: str | None = None,
        token: str | None = None,
        tls: SSLContext | None = None,
    ) -> None:
        """With no `session` it follows the one that is live, and waits until one is."""
        if not re.fullmatch(r"https?://([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?/?", address):
            raise SignwireError(f"The address {address!r} is not like http://127.0.0.1:7473")
        self._url, self.session, self._tls = urlsplit(address), session, tls
        self._headers = {"Authorization": f"Bearer {quote(token.strip())}"} if token else {}

    def words(self, after: str | None = None) -> Generator[Word, None, None]:
        """Each word once and in order: from now, `after` the word with that id, or all for ""."""
        return self.messages(Word, after=after)

    def predictions(self) -> Generator[Prediction, None, None]:
        """One a frame. Those that come while the link is down, or too fast, are lost."""
        return self.messages(Prediction)

    def messages(
        self, *kinds: type[_Kind], after: str | None = None
    ) -> Generator[_Kind, None, None]:
        seen: deque[str] = deque(maxlen=_REMEMBERED_WORDS)
        while True:
            try:
                for envelope, text in self._hear(kinds, after):
                    if envelope.topic == "alive":  # It names a word that the store is sure to have.
                        after = envelope.after
                    elif (kind := KINDS.get(envelope.topic)) and kind in kinds:
                        message = msgspec.json.decode(text, type=kind)
                        if isinstance(message, Word) and kind is Word:
                            if message.id in seen:
                                continue
                            seen.append(message.id)
                        yield message
            except SSLCertVerificationError as error:
                raise SignwireError(
                    f"Cannot trust {self._url.netloc}: {error.verify_message}"
                ) from error
            except (OSError, HTTPException, ConnectionClosed, InvalidHandshake) as error:
                _log.info("No link to %s (%s). Trying again", self._url.netloc, error)
            time.sleep(_RETRY_S)

    def sessions(self) -> list[State]:
        """Those that are live or have a transcript. Raises `OSError` if there is no gateway."""
        with closing(self._link()) as link:
            return msgspec.json.decode(self._get(link, "/api/sessions"), type=list[State])

    def _hear(
        self, kinds: tuple[type[Message], ...], after: str | None
    ) -> Iterator[tuple[_Envelope, str | bytes]]:
        if not (session := self.session or self._choose_session()):
            return
        path = f"/api/sessions/{quote(session, safe='')}"
        query = {"topics": ",".join(kind.topic for kind in kinds), "after": after}
        given = urlencode({name: value for name, value in query.items() if value is not None})
        with closing(self._link()) as link, self._stream(link, path, given) as socket:
            detail = ""
            try:
                while True:
                    envelope = msgspec.json.decode(text := socket.recv(_SILENCE_S), type=_Envelope)
                    detail = envelope.detail
                    yield envelope, text
            except ConnectionClosed as closed:
                if closed.rcvd and closed.rcvd.code == CloseCode.POLICY_VIOLATION:
                    raise SignwireError(detail) from closed
                raise

    def _choose_session(self) -> str | None:
        live = [state.session for state in self.sessions() if state.live]
        if len(live) > 1:
            raise SignwireError(f"Several sessions are live. Name one of {', '.join(live)}")
        self.session = next(iter(live), None)
        return self.session

    def _link(self) -> HTTPConnection:
        if self._url.scheme == "https":
            return HTTPSConnection(self._url.netloc, timeout=_SILENCE_S, context=self._tls)
        return HTTPConnection(self._url.netloc, timeout=_SILENCE_S)

    def _stream(self, link: HTTPConnection, path: str, query: str) -> ClientConnection:
        """It goes on over a link that has had an answer, and so has read any TLS session ticket.

        websockets reads and writes on two threads, and a ticket can make it lose its request.
        """
        self._get(link, path)  # A refused WebSocket would not say why.
        if link.sock is None:  # A proxy may close after each answer.
            link.connect()
        link.sock.settimeout(None)
        return connect(
            f"ws://{self._url.netloc}{path}/stream?{query}",  # Any TLS is the link's own.
            sock=link.sock,
            additional_headers=self._headers,
            open_timeout=_SILENCE_S,
            close_timeout=_RETRY_S,
            ping_interval=None,
            max_size=_MAX_MESSAGE_BYTES,
        )

    def _get(self, link: HTTPConnection, path: str) -> bytes:
        link.request("GET", path, headers=self._headers)
        response = link.getresponse()
        body = response.read()
        if response.status in _REFUSALS:
            raise SignwireError(
                f"{self._url.netloc} refused: {body[:300].decode(errors='replace')}"
            )
        if response.status != 200:
            raise ConnectionError(f"status {response.status}")
        return body
