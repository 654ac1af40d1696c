"""Where the gateway listens, and the settings that would make that unsafe."""

import re
import socket
import ssl
import sys

from signwire.addresses import Addresses, is_loopback
from signwire.errors import SignwireError
from signwire.settings import Settings

# What the kernel holds for a slow client is stale by the time that it arrives, so it holds little.
_SEND_BUFFER_BYTES = 128 * 1024
_STALLED_MS = 30_000


def listen(settings: Settings) -> socket.socket:
    if not (settings.token or is_loopback(settings.host)):
        raise SignwireError(
            f"Others could reach the camera and the words at {settings.host}, so it needs a token. "
            "Set SIGNWIRE_TOKEN to 16 or more random letters and digits"
        )
    allowed_origins(settings)
    tls_context(settings)
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, port_of(settings)), family=family)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise SignwireError(
            f"Cannot serve the page at {settings.host}:{port_of(settings)}: {cause}. "
            "Choose another --port or --host"
        ) from error
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    # An MJPEG reader answers no ping, and could keep its place for ever.
    if sys.platform == "linux":
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _STALLED_MS)
    return listener


def port_of(settings: Settings) -> int:
    """By default the one after the bus's three, so that a second `--bus` moves everything."""
    return settings.port or int(Addresses.of(settings).work.rpartition(":")[2]) + 1


def page_address(settings: Settings) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
    scheme = "https" if settings.tls_cert else "http"
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{port_of(settings)}/"


def allowed_origins(settings: Settings) -> list[str]:
    origins = re.findall(r"[^,\s]+", (settings.origins or "").lower())
    for origin in origins:
        if not re.fullmatch(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d+)?/?", origin):
            raise SignwireError(f"The origin {origin!r} is not like http://localhost:8000")
    return [origin.removesuffix("/") for origin in origins]


def tls_context(settings: Settings) -> ssl.SSLContext | None:
    if not settings.tls_cert:
        if settings.tls_key:
            raise SignwireError("--tls-key needs --tls-cert")
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    # Python's blocking WebSocket clients read and write on two threads, and can lose their
    # request if a session ticket arrives at that moment.
    context.num_tickets = 0
    try:
        context.load_cert_chain(settings.tls_cert, settings.tls_key, password="")
    except OSError as error:
        cause = (
            "it needs its own unencrypted key, both in PEM"
            if isinstance(error, ssl.SSLError)
            else error.strerror
        )
        raise SignwireError(f"Cannot use the certificate {settings.tls_cert}: {cause}") from error
    return context
