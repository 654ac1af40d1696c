"""Reads words and the assembler's `End`. Makes sound, and emits `Speech` or `Sound`, and `End`."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from msgspec.structs import replace

from signwire import messages
from signwire.downloads import piper_voice
from signwire.messages import GUEST_PREFIX, End, Message, Revision, Speech, Word
from signwire.service import Output, Service, Wiring
from signwire.settings import BROWSER, Settings
from signwire_speech.cache import WordCache
from signwire_speech.folder import WavFolder
from signwire_speech.piper_voice import PiperVoice
from signwire_speech.sound import Outlet, Sound, SpeechError, Voice
from signwire_speech.speaker import Speaker

log = logging.getLogger(__name__)

# A repeat follows its word within seconds, and this is over an hour of spelling.
REMEMBERED_WORDS = 4096
# As an MP3, a sound this long is well within what the bus takes.
_LONGEST_SENT_S = 120


class Speaking(Service):
    """Each word goes to the first voice that can say it, and from there to every outlet.

    `guest_outlets` are for the sessions of pages, if those pages are to play their own words. With
    no other outlet, a fixed camera's page does so too.
    """

    wiring = Wiring(works_as="speech")
    stuck_s = 4 * _LONGEST_SENT_S

    def __init__(
        self,
        voices: Sequence[Voice],
        outlets: Sequence[Outlet],
        guest_outlets: Sequence[Outlet] | None = None,
    ) -> None:
        super().__init__()
        self._voices = voices
        self._outlets, self._guest_outlets = outlets, guest_outlets
        self._seen: deque[tuple[str, str, int]] = deque(maxlen=REMEMBERED_WORDS)
        self._problems: list[str] = []

    def handle(self, message: Message, now: float) -> Iterable[Output]:
        match message:
            case Revision(speak=False):
                pass
            case Word() if (message.session, message.id, message.revision) in self._seen:
                self.drops["repeated"] += 1
            case Word():
                self._seen.append((message.session, message.id, message.revision))
                return [self._speak(message, now)]
            case End(stage="assembler"):
                return [replace(message, stage="speech")]
        return []

    def warn(self, problems: list[str]) -> None:
        """Logs each problem once for as long as it lasts."""
        for problem in problems:
            if problem not in self._problems:
                log.warning("%s", problem)
        self._problems = problems

    def _speak(self, word: Word, now: float) -> Speech | messages.Sound:
        unspoken = Speech(
            **word.header(),
            word_id=word.id,
            revision=word.revision,
            text=word.text,
            spoken=False,
            voice=None,
            problem=None,
        )
        if word.unsure or word.held:
            return replace(unspoken, problem="unsure" if word.unsure else "held")
        if word.late:
            self.drops["late"] += 1
            return replace(unspoken, problem="It came too late to be spoken")
        text = word.text.lower()  # Voices spell out a word in capitals.
        voice, sound, problems = self._say(text, now)
        to_page = word.session.startswith(GUEST_PREFIX) or not self._outlets
        guest_outlets = self._guest_outlets if to_page else None
        outlets = self._outlets if guest_outlets is None else guest_outlets
        failures = _failures(partial(out.deliver, sound, text) for out in outlets if sound)
        self.warn(problems + failures)
        if guest_outlets is not None and voice and sound:
            if sound.seconds > _LONGEST_SENT_S:
                return replace(unspoken, problem="It is too long to speak")
            return messages.Sound(
                **word.header(),
                word_id=word.id,
                revision=word.revision,
                text=word.text,
                voice=voice,
                mp3=sound.as_mp3(),
            )
        return replace(
            unspoken,
            spoken=sound is not None and not failures,
            voice=voice,
            problem=". ".join(failures + problems) or None,
        )

    def _say(self, text: str, now: float) -> tuple[str | None, Sound | None, list[str]]:
        problems: list[str] = []
        for voice in self._voices:
            try:
                sound = voice.say(text, now)
            except SpeechError as error:
                problems.append(str(error))
            else:
                return voice.name, sound, [f"{why}. Using {voice.name} instead" for why in problems]
        return None, None, problems


def build(settings: Settings) -> Service:
    outlets: list[Outlet] = [WavFolder(settings.audio_out)] if settings.audio_out else []
    piper = PiperVoice(piper_voice(settings))
    voices: list[Voice] = [piper]
    # These load what the first word would wait for, and find faults before it is spelled.
    checks: list[Callable[[], object]] = [partial(piper.say, "ready", 0.0)]
    guest_outlets = None if settings.audio_device else list(outlets)
    if settings.audio_device or not (settings.audio_out or settings.source == BROWSER):
        speaker = Speaker(settings.audio_device)
        outlets.append(speaker)
        checks.append(speaker.check)
    if settings.voice == "gtts":
        from signwire_speech.gtts_voice import GttsVoice

        voices.insert(0, GttsVoice(WordCache(settings.cache / "gtts")))
    service = Speaking(voices, outlets, guest_outlets)
    service.warn(_failures(checks))
    return service


def _failures(actions: Iterable[Callable[[], object]]) -> list[str]:
    """Tries every action, and says why those that failed did."""
    failures = []
    for action in actions:
        try:
            action()
        except SpeechError as error:
            failures.append(str(error))
    return failures
