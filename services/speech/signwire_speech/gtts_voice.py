"""Google Translate's voice. gTTS words the request, but would send it with TLS unverified."""

import base64
import logging
import math
import re
from contextlib import suppress
from functools import partial

import requests
from gtts import gTTS

from signwire_speech.cache import WordCache
from signwire_speech.deadline import in_background
from signwire_speech.sound import Sound, SpeechError

URL = "https://translate.google.com/_/TranslateWebserverUi/data/batchexecute"
# For the whole exchange. A word that is later than this has lost its place in a conversation.
TIMEOUT_S = 3.0
# After a failure, words go straight to the next voice for this long.
REST_S = 60.0
_AUDIO = re.compile(rf'"{gTTS.GOOGLE_TTS_RPC}","\[\\"([^"]+)\\"')

# Its debug lines hold the user's words.
logging.getLogger("gtts").setLevel(logging.INFO)


class GttsVoice:
    name = "gtts"

    def __init__(self, cache: WordCache) -> None:
        self._cache = cache
        self._problem = ""
        self._rest_until = -math.inf

    def say(self, text: str, now: float) -> Sound:
        if cached := self._cache.get(text):
            with suppress(ValueError):
                return Sound.from_mp3(cached)
        if not any(map(str.isalnum, text)):
            raise SpeechError("gTTS has no sound for this word")
        if now < self._rest_until:
            raise SpeechError(self._problem)
        try:
            mp3 = in_background(partial(_fetch, text)).result(TIMEOUT_S)
            sound = Sound.from_mp3(mp3)
        except (OSError, ValueError) as error:
            self._problem = f"gTTS failed: {_reason(error)}"
            self._rest_until = now + REST_S
            raise SpeechError(self._problem) from error
        self._cache.put(text, mp3)
        return sound


def _fetch(text: str) -> bytes:
    mp3 = b""
    for body in gTTS(text, lang_check=False).get_bodies():
        reply = requests.post(URL, body, headers=gTTS.GOOGLE_TTS_HEADERS, timeout=TIMEOUT_S)
        reply.raise_for_status()
        audio = _AUDIO.search(reply.text)
        if audio is None:
            raise ValueError("no audio")
        # The reply is JSON within JSON, in which base64's padding may be escaped.
        mp3 += base64.b64decode(re.sub(r"\\+u003d", "=", audio[1]))
    return mp3


def _reason(error: OSError | ValueError) -> str:
    match error:
        case TimeoutError() | requests.Timeout():
            return f"no answer in {TIMEOUT_S:g} s"
        case requests.exceptions.SSLError():
            return "the server's certificate is not trusted"
        case requests.HTTPError(response=requests.Response(status_code=status)):
            return f"the server answered {status}"
        case OSError():
            return "the server cannot be reached"
        case _:
            return "the reply held no audio"
