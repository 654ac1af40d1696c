"""What waits for one client. However slow the client is, it stays small."""

import asyncio
from collections import Counter, deque
from collections.abc import Collection

from signwire.errors import SignwireError
from signwire.messages import Draft, Hands, Message, Prediction, Video

# Room for a burst that a busy machine delivers at once. A second later these would be stale.
_PERISHABLE_PLACES = {Hands: 8, Prediction: 8, Draft: 8, Video: 2}
_MAX_WAITING = 256


class FellBehindError(SignwireError):
    """What was due to a client had to be dropped. It can connect again, and resume."""


class Mailbox:
    def __init__(self, kinds: Collection[type[Message]], drops: Counter[str]) -> None:
        self.kinds, self._drops = kinds, drops
        self._waiting: deque[Message] = deque()
        self._has_mail = asyncio.Event()
        self._error: SignwireError | None = None

    def put(self, message: Message) -> None:
        kind = type(message)
        alike = [index for index, other in enumerate(self._waiting) if type(other) is kind]
        if len(alike) == _PERISHABLE_PLACES.get(kind):
            del self._waiting[alike[0]]
            self._drops["slow client"] += 1
        if len(self._waiting) < _MAX_WAITING:
            self._waiting.append(message)
            self._has_mail.set()
        else:
            self.fail(FellBehindError("This connection fell too far behind"))

    def fail(self, error: SignwireError) -> None:
        self._error = error
        self._has_mail.set()

    def check(self) -> None:
        if self._error:
            raise self._error

    async def take(self) -> Message:
        while not (self._waiting or self._error):
            self._has_mail.clear()
            await self._has_mail.wait()
        self.check()
        return self._waiting.popleft()
