from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec.structs import replace

from signwire.hands.middle_finger import MiddleFingerDetector
from signwire.messages import (
    Cover,
    End,
    Erased,
    Frame,
    Header,
    Message,
    Revision,
    Seen,
    Video,
    Watch,
    Word,
)
from signwire.service import Service, Vitals, Wiring
from signwire.settings import Settings
from signwire.video.frames import tune_for_video
from signwire_censor.delay import DelayLine
from signwire_censor.lookahead import Lookahead
from signwire_censor.outgoing import Outgoing

if TYPE_CHECKING:
    from signwire_censor.broadcast import Broadcast

# A gateway asks every second while a page is open.
_WATCH_S = 3.0
# A stream that sends nothing for this long has gone without saying so.
_SILENCE_S = 3.0
# A held frame is sent within this of being due, even if nothing arrives.
_HOLDING_IDLE_S = 0.05
# While no video goes out, only `cover` is at stake, and frames are left to gather for this long.
_UNWATCHED_REST_S = 0.15


@dataclass
class _Stream:
    header: Header  # Of the last frame that went out.
    line: DelayLine
    heard: float
    covered: bool = False
    end: End | None = None


class Censor(Service):
    def __init__(self, settings: Settings, broadcast: "Broadcast | None" = None) -> None:
        super().__init__()
        self.wiring = Wiring(
            subscribes=(Word, Revision, Erased) if broadcast else (),
            edge="censor",
            shares=(Video,),
            hears={
                "capture": (Frame, End),
                "gateway": (Frame, End, Watch),
                "landmarks": (Seen, End),
            },
        )
        self._settings, self._broadcast = settings, broadcast
        self._detector = MiddleFingerDetector() if settings.censor else None
        self._streams: dict[tuple[str, float], _Stream] = {}
        self._watched: dict[str, float] = {}

    def handle(self, message: Message, now: float) -> tuple[()]:
        broadcast = self._broadcast_of(message.session)
        match message:
            case Frame():
                self._stream(message, now).line.held.append((now, message))
            case Seen():
                self._stream(message, now).line.add_hands(message)
            case End() if stream := self._streams.get((message.session, message.stream)):
                if message.stage == "capture":
                    stream.end = message
                else:
                    stream.line.end_of_hands()
            case Watch():
                self._watched[message.session] = now
            case Word() if broadcast:
                broadcast.hear(message, now)
            case Erased() if broadcast:
                broadcast.erase()
        return ()

    def tick(self, now: float) -> Iterator[Message]:
        self._watched = {name: at for name, at in self._watched.items() if now - at < _WATCH_S}
        for key, stream in list(self._streams.items()):
            yield from self._send_on(stream, now)
            if not stream.line.held and (stream.end or now - stream.heard > _SILENCE_S):
                del self._streams[key]
                if stream.covered:
                    yield Cover(**stream.header, on=False)
                if stream.end:
                    yield replace(stream.end, stage="censor")
        self.idle_s = _HOLDING_IDLE_S if self._streams else Service.idle_s
        unwatched = self._streams and not (self._watched or self._broadcast)
        self.rest_s = _UNWATCHED_REST_S if unwatched else 0.0

    def vitals(self) -> Vitals:
        return Vitals(sessions=len(self._streams))

    def close(self) -> None:
        if self._broadcast:
            self._broadcast.close()

    def _send_on(self, stream: _Stream, now: float) -> Iterator[Message]:
        for release in stream.line.release(now):
            frame, outgoing = release.frame, Outgoing(release, self._settings.cover)
            stream.header = frame.header()
            if release.covering is not None and bool(release.covering) != stream.covered:
                stream.covered = not stream.covered
                yield Cover(**stream.header, on=stream.covered)
            if frame.session in self._watched:
                yield outgoing.video()
            if broadcast := self._broadcast_of(frame.session):
                broadcast.write(outgoing.image, frame.stream + frame.time, now)

    def _stream(self, message: Frame | Seen, now: float) -> _Stream:
        key = message.session, message.stream
        if key not in self._streams:
            lookahead = Lookahead(self._detector) if self._detector else None
            delay_s = self._settings.censor_delay / 1000 if lookahead else 0.0
            line = DelayLine(lookahead, delay_s, self.drops)
            self._streams[key] = _Stream(message.header(), line, now)
        self._streams[key].heard = now
        return self._streams[key]

    def _broadcast_of(self, session: str) -> "Broadcast | None":
        return self._broadcast if self._broadcast and self._broadcast.session == session else None


def build(settings: Settings) -> Censor:
    tune_for_video()
    if not settings.video_out:
        return Censor(settings)
    # The encoders take a while to load, and most runs need none.
    from signwire_censor.broadcast import Broadcast
    from signwire_censor.outlets import open_outlet

    outlet = open_outlet(settings.video_out)
    return Censor(settings, Broadcast(settings.session, outlet, settings.captions))
