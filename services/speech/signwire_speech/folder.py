"""Writes each word to a WAV file."""

import io
import re
import wave
from pathlib import Path

from signwire.errors import SignwireError
from signwire_speech.sound import SAMPLE_BYTES, Sound, SpeechError

# At four bytes a character, a name still fits in the 255 that file systems allow.
_NAME_CHARACTERS = 48
_NUMBERED = re.compile(r"(\d{6})-.*\.wav")


class WavFolder:
    """Files are named like `000001-dog.wav`, and the numbers carry on from those already there."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        try:
            folder.mkdir(parents=True, exist_ok=True)
            matches = [_NUMBERED.fullmatch(path.name) for path in folder.iterdir()]
        except OSError as error:
            raise SignwireError(f"Cannot make the folder {folder}: {error.strerror}") from error
        self._number = max((int(match[1]) for match in matches if match), default=0)

    def deliver(self, sound: Sound, text: str) -> None:
        word = "-".join(re.findall(r"\w+", text))[:_NAME_CHARACTERS]
        try:
            self._write(_wav(sound), word)
        except OSError as error:
            raise SpeechError(
                f"Cannot write to {self._folder}: {error.strerror}. "
                "Make room, or choose another --audio-out"
            ) from error

    def _write(self, data: bytes, word: str) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        while True:
            self._number += 1
            path = self._folder / f"{self._number:06d}-{word}.wav"
            try:
                with path.open("xb") as file:
                    file.write(data)
            except FileExistsError:
                continue
            except OSError:
                path.unlink(missing_ok=True)
                raise
            return


def _wav(sound: Sound) -> bytes:
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setnchannels(1)
        file.setsampwidth(SAMPLE_BYTES)
        file.setframerate(sound.rate_hz)
        file.writeframes(sound.samples)
    return buffer.getvalue()
