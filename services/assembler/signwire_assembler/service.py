import logging
import math
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from signwire.messages import End, Header, Message, Pause, Prediction, State
from signwire.packs.pack import Pack, load_pack
from signwire.service import Service, Wiring
from signwire.settings import Settings
from signwire.store import Store
from signwire_assembler.correction import Corrector, build_corrector
from signwire_assembler.ordering import PATIENCE_S, Ordering
from signwire_assembler.stream import WordStream

# A stream that sends nothing for this long is over. It outlasts the restart of a service.
SILENCE_S = 3.0

_log = logging.getLogger(__name__)


@dataclass
class _Session:
    header: Header  # Of the last prediction read.
    ordering: Ordering
    words: WordStream
    paused: bool
    heard: float
    end: End | None = None
    closed: bool = False


class Assembler(Service):
    wiring = Wiring(works_as="assembler")

    def __init__(self, pack: Pack, corrector: Corrector, store: Store) -> None:
        super().__init__()
        self._pack, self._corrector, self._store = pack, corrector, store
        self._sessions: dict[str, _Session] = {}
        self._next_sweep = 0.0

    def handle(self, message: Message, now: float) -> Iterator[Message]:
        if isinstance(message, Pause):
            yield from self._pause(message)
        elif isinstance(message, Prediction | End):
            session = self._sessions.get(message.session)
            if session and message.stream < session.header["stream"]:
                self.drops["old stream"] += 1
                return
            if session is None or message.stream > session.header["stream"]:
                if session:
                    yield from self._close(session, None)
                session = self._sessions[message.session] = self._open(message.header(), now)
                if session.paused:
                    _log.warning("Session %s is paused: run `signwire resume`", message.session)
                    yield State(session=message.session, paused=True, live=True)
            session.heard = now
            if isinstance(message, End):
                session.end = message
            else:
                session.ordering.add(message, now)
            yield from self._advance(session, now)

    def tick(self, now: float) -> Iterator[Message]:
        if now < self._next_sweep:
            return
        self._next_sweep = now + self.idle_s / 2
        for name, session in list(self._sessions.items()):
            yield from self._advance(session, now)
            if now - session.heard > SILENCE_S:
                yield from self._close(session, None)
                del self._sessions[name]

    def close(self) -> None:
        self._store.close()

    def _open(self, header: Header, now: float) -> _Session:
        words = WordStream(self._pack, self._corrector)
        paused = self._store.is_paused(header["session"])
        return _Session(header, Ordering(self.drops), words, paused, now)

    def _advance(self, session: _Session, now: float) -> Iterator[Message]:
        if session.closed:
            return
        end = session.end
        overdue = end is not None and now - session.heard >= PATIENCE_S
        for prediction in session.ordering.release(math.inf if overdue else now):
            session.header = prediction.header()
            if not session.paused:
                yield from session.words.read(prediction)
        if end and (overdue or session.ordering.last == end.seq):
            yield from self._close(session, end)

    def _close(self, session: _Session, end: End | None) -> Iterator[Message]:
        if not session.closed:
            session.closed = True
            yield from session.words.finish(session.header)
            silence = End(**session.header, stage="assembler", reason="silence")
            yield replace(end or silence, stage="assembler")

    def _pause(self, pause: Pause) -> Iterator[Message]:
        self._store.set_paused(pause.session, pause.paused)
        if session := self._sessions.get(pause.session):
            session.paused = pause.paused
            if pause.paused:
                yield from session.words.discard(session.header)
        yield State(session=pause.session, paused=pause.paused, live=session is not None)


def build(settings: Settings) -> Assembler:
    pack = load_pack(settings.alphabet)
    store = Store(settings.runtime_folder() / "state.db")
    return Assembler(pack, build_corrector(pack, settings), store)
