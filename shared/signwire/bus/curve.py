"""Encrypts the bus, and admits only the keys that are listed."""

from pathlib import Path

import zmq
from zmq.utils import z85

from signwire import keys
from signwire.addresses import Addresses, is_loopback
from signwire.bus.sockets import Options, Socket, Sockets
from signwire.errors import SignwireError
from signwire.settings import Settings

_PUBLISHING, _SUBSCRIBING = b"publish", b"subscribe"


def new_secret_key() -> bytes:
    return zmq.curve_keypair()[1]


def public_key(secret: bytes) -> bytes:
    return zmq.curve_public(secret)


def client_options(settings: Settings) -> Options:
    if not (folder := _folder(settings)):
        return {}
    secret = keys.read_key(folder, keys.CLIENT_SECRET)
    return {
        zmq.CURVE_SERVERKEY: keys.read_key(folder, keys.BROKER_PUBLIC),
        zmq.CURVE_SECRETKEY: secret,
        zmq.CURVE_PUBLICKEY: public_key(secret),
    }


class Doorkeeper:
    """The broker's side. Without a ZAP handler, CURVE admits anyone who has its public key."""

    def __init__(self, settings: Settings, sockets: Sockets) -> None:
        self._folder, self._drops = _folder(settings), sockets.drops
        self.socket: Socket | None = None
        if self._folder:
            self._secret = keys.read_key(self._folder, keys.BROKER_SECRET)
            keys.read_key(self._folder, keys.SERVICE_PUBLIC)
            self.socket = sockets.open(zmq.REP, "inproc://zeromq.zap.01", bind=True)

    def options(self, may_publish: bool) -> Options:
        if not self.socket:
            return {}
        domain = _PUBLISHING if may_publish else _SUBSCRIBING
        return {zmq.CURVE_SERVER: 1, zmq.CURVE_SECRETKEY: self._secret, zmq.ZAP_DOMAIN: domain}

    def answer(self) -> None:
        """The list is read for each connection, so that a new key needs no restart."""
        assert self.socket
        assert self._folder
        version, request, domain, *_, key = self.socket.recv_multipart()
        admitted = z85.encode(key) in keys.listed_keys(self._folder, domain == _PUBLISHING)
        if not admitted:
            self._drops["key refused"] += 1
        self.socket.send_multipart(
            [version, request, b"200" if admitted else b"400", b"", b"", b""]
        )


def _folder(settings: Settings) -> Path | None:
    if not (settings.keys or is_loopback(Addresses.of(settings).host)):
        raise SignwireError(
            f"Others could reach the words at {settings.bus}, so the bus needs keys. "
            "Make them with `signwire keys FOLDER`, and set --keys"
        )
    return settings.keys
