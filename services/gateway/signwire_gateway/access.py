"""Who may open which session. It keeps no state, so any gateway with the token agrees."""

import hashlib
import hmac
import secrets

from signwire.messages import GUEST_PREFIX
from signwire.settings import BROWSER, Settings


class Access:
    """With no access token the gateway is on loopback, and every session is open.

    Otherwise the access token makes sessions and opens the capture's. A session that it makes has
    a token of its own: a random key, signed with the access token. The session's name is the key's
    hash, so neither the name nor the access token leads to another user's key.
    """

    def __init__(self, settings: Settings) -> None:
        self._secret = settings.token
        self.camera = None if settings.source == BROWSER else settings.session

    def new_session(self) -> tuple[str, str]:
        """Its name and its token."""
        key = secrets.token_urlsafe(18)
        return _name(key), self._signed(key)

    def admits(self, token: str) -> bool:
        return self.makes_sessions(token) or self._session_of(token) is not None

    def makes_sessions(self, token: str) -> bool:
        return self._secret is None or _same(token, self._secret)

    def opens(self, token: str, session: str) -> bool:
        if self._secret is None or session == self._session_of(token):
            return True
        return session == self.camera and self.makes_sessions(token)

    def _session_of(self, token: str) -> str | None:
        key = token.partition(".")[0]
        return _name(key) if _same(token, self._signed(key)) else None

    def _signed(self, key: str) -> str:
        signature = hmac.digest((self._secret or "").encode(), key.encode(), "sha256")
        return f"{key}.{signature[:16].hex()}"


def _name(key: str) -> str:
    return GUEST_PREFIX + hashlib.sha256(key.encode()).hexdigest()[:24]


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode())
