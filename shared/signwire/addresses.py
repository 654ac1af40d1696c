"""Where the bus is, and whether another machine could reach an address."""

import ipaddress
import re
from dataclasses import dataclass
from typing import Self

from signwire.errors import SignwireError
from signwire.settings import Settings


@dataclass(frozen=True)
class Addresses:
    host: str
    subscribe: str
    publish: str
    work: str

    @classmethod
    def of(cls, settings: Settings) -> Self:
        match = re.fullmatch(r"tcp://([^/\s]+):(\d{1,5})", settings.bus)
        if not match or not 0 < int(match[2]) <= 65533:
            raise SignwireError(f"The bus {settings.bus!r} is not like tcp://127.0.0.1:7470")
        host, port = match[1], int(match[2])
        return cls(host, *(f"tcp://{host}:{port + step}" for step in range(3)))


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
