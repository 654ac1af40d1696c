from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from signwire.errors import SignwireError
from signwire.hands.tracking import Tracker, tracker_maker
from signwire.messages import MAX_HANDS, End, Frame, Message, Seen, State, Tracked
from signwire.packs.shelf import Shelf
from signwire.service import Service, Vitals, Wiring
from signwire.settings import Settings
from signwire.video.frames import borrowed_image
from signwire_landmarks.stream import HandStream

# A session that sends nothing for this long has gone without saying so.
_FORGET_S = 10.0
_REMEMBERED_SESSIONS = 4096
# Spelling takes two hands at most. Only the censor needs a second person's.
_UNCENSORED_HANDS = 2


@dataclass
class _Session:
    stream: float
    hands: HandStream
    heard: float = 0.0
    tracker: Tracker | None = None


class Landmarks(Service):
    wiring = Wiring(
        subscribes=(State,),
        edge="landmarks",
        shares=(Seen, End),
        hears={"capture": (Frame, End), "gateway": (Frame, Tracked, End)},
        skips_frames=True,
    )

    def __init__(self, make_tracker: Callable[[], Tracker], shelf: Shelf, roi: str | None) -> None:
        super().__init__()
        self._shelf, self._roi = shelf, roi
        self._make_tracker = make_tracker
        self._spare = [make_tracker()]  # Made now, so that a fault shows before the first frame.
        self._sessions: dict[str, _Session] = {}
        self._alphabets: dict[str, str | None] = {}  # So that a stream's first frame has its own.

    def handle(self, message: Message, now: float) -> Iterator[Message]:
        match message:
            case Frame():
                yield from self._track(message, now)
            case Tracked():
                found = [np.array(hand) for hand in message.hands]
                yield self._session(message, now).hands.hands(message.header(), found)
            case End():
                stream = self._session(message, now).hands
                yield from stream.linger()
                # It names the last message that was sent, which is the one to wait for.
                yield replace(message, stage="landmarks", **(stream.last or message).header())
                self._forget(message.session)
            case State():
                self._alphabets.pop(message.session, None)
                self._alphabets[message.session] = message.alphabet
                if len(self._alphabets) > _REMEMBERED_SESSIONS:
                    del self._alphabets[next(iter(self._alphabets))]
                self._choose_alphabet(message.session)

    def tick(self, now: float) -> tuple[()]:
        for name in [name for name, s in self._sessions.items() if now - s.heard > _FORGET_S]:
            self._forget(name)
        return ()

    def vitals(self) -> Vitals:
        return Vitals(sessions=len(self._sessions))

    def close(self) -> None:
        for name in list(self._sessions):
            self._forget(name)
        for tracker in self._spare:
            tracker.close()

    def _track(self, frame: Frame, now: float) -> Iterator[Message]:
        if (image := borrowed_image(frame)) is None:
            self.drops["malformed" if frame.jpeg else "stale"] += 1
            return
        session = self._session(frame, now)
        tracker = session.tracker = session.tracker or self._take_tracker()
        found = [hand.landmarks for hand in tracker.track(image, frame.time)]
        if not frame.intact:
            self.drops["stale"] += 1
            tracker.reset()
            return
        yield (hands := session.hands.hands(frame.header(), found, image, tracker.searched))
        bare = [replace(hand, window=None, crop=None) for hand in hands.hands]
        yield Seen(**frame.header(), hands=bare, searched=tracker.searched)

    def _session(self, message: Frame | Tracked | End, now: float) -> _Session:
        name = message.session
        if name in self._sessions and self._sessions[name].stream != message.stream:
            self._forget(name)
        if name not in self._sessions:
            self._sessions[name] = _Session(
                message.stream, HandStream(self._shelf.load(None), self._roi)
            )
            self._choose_alphabet(name)
        self._sessions[name].heard = now
        return self._sessions[name]

    def _choose_alphabet(self, name: str) -> None:
        if session := self._sessions.get(name):
            alphabet = self._alphabets.get(name)
            with suppress(SignwireError):  # The assembler says why.
                session.hands.choose(alphabet, self._shelf.load(alphabet))

    def _take_tracker(self) -> Tracker:
        return self._spare.pop() if self._spare else self._make_tracker()

    def _forget(self, name: str) -> None:
        if tracker := self._sessions.pop(name).tracker:
            tracker.reset()
            self._spare.append(tracker)


def build(settings: Settings) -> Landmarks:
    max_hands = MAX_HANDS if settings.censor else _UNCENSORED_HANDS
    return Landmarks(tracker_maker(settings, max_hands=max_hands), Shelf(settings), settings.roi)
