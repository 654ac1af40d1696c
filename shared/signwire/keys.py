"""The folder of keys that a bus needs off loopback. Each file is one line of text."""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from signwire.errors import SignwireError
from signwire.messages import NAME_PATTERN

BROKER_PUBLIC, BROKER_SECRET = "broker.key", "broker.key_secret"
CLIENT_SECRET = "client.key_secret"
SERVICE_PUBLIC = "service.key"
SUBSCRIBER_PUBLIC = "subscriber-{}.key"
TOKEN, REDIS_PASSWORD = "token", "redis-password"

_CURVE_KEY = re.compile(r"[0-9a-zA-Z.\-:+=^!/*?&<>()\[\]{}@%$#]{40}")


def read_secret(folder: Path, name: str) -> str:
    try:
        return (folder / name).read_text("utf-8-sig", errors="replace").strip()
    except OSError as error:
        raise SignwireError(
            f"Cannot read {folder / name}: {error.strerror}. `signwire keys FOLDER` makes the keys"
        ) from error


def optional_secret(folder: Path | None, name: str) -> str | None:
    return read_secret(folder, name) if folder and os.path.lexists(folder / name) else None


def read_key(folder: Path, name: str) -> bytes:
    if not _CURVE_KEY.fullmatch(key := read_secret(folder, name)):
        raise SignwireError(f"{folder / name} is not a key that `signwire keys` made")
    return key.encode()


def listed_keys(folder: Path, may_publish: bool) -> Iterator[bytes]:
    """The public keys that the broker admits. A damaged file admits no one."""
    subscribers = [] if may_publish else folder.glob(SUBSCRIBER_PUBLIC.format("*"))
    for name in (SERVICE_PUBLIC, *(path.name for path in subscribers)):
        with suppress(SignwireError):
            yield read_key(folder, name)


def make_keys(folder: Path, subscriber: str | None = None) -> Iterator[Path]:
    """Makes what is missing, and names each new file. Nothing that exists is changed."""
    if subscriber is not None and not (
        re.match(NAME_PATTERN, subscriber) and subscriber.strip(".")
    ):
        raise SignwireError("A subscriber's name is up to 64 letters, digits, _ . and -")
    try:
        yield from _make_pair(folder / BROKER_SECRET, folder / BROKER_PUBLIC)
        yield from _make_pair(folder / CLIENT_SECRET, folder / SERVICE_PUBLIC)
        for name in (TOKEN, REDIS_PASSWORD):
            yield from _write(folder / name, secrets.token_hex(24).encode())
        if subscriber:
            theirs = folder / "subscribers" / subscriber
            listing = folder / SUBSCRIBER_PUBLIC.format(subscriber)
            yield from _make_pair(theirs / CLIENT_SECRET, listing)
            yield from _write(theirs / BROKER_PUBLIC, read_key(folder, BROKER_PUBLIC))
    except OSError as error:
        raise SignwireError(f"Cannot write to {folder}: {error.strerror}") from error


def _make_pair(secret: Path, public: Path) -> Iterator[Path]:
    """A public key that is there alone belongs to a secret that was moved elsewhere."""
    from signwire.bus.curve import new_secret_key, public_key

    if not public.exists():
        yield from _write(secret, new_secret_key())
        yield from _write(public, public_key(read_key(secret.parent, secret.name)))


def _write(path: Path, line: bytes) -> Iterator[Path]:
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(0o600)
        path.write_bytes(line + b"\n")
        yield path
