"""Piper, the offline voice."""

import json
import logging
import os
import textwrap
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from signwire_speech.sound import Sound, SpeechError

if TYPE_CHECKING:
    import piper

# Piper takes text between double square brackets for phonemes.
_BRACKETS = str.maketrans("[]", "()")
# About four seconds. Memory grows faster than a piece's length: a line of digits took 1.4 GB.
_PIECE_PHONEMES = 80

# Its debug lines hold the user's words.
logging.getLogger("piper").setLevel(logging.INFO)


class PiperVoice:
    name = "piper"

    def __init__(self, model: Path) -> None:
        self._model = model

    def say(self, text: str, now: float) -> Sound:
        try:
            samples = b"".join(self._pieces(text))
        except Exception as error:  # onnxruntime's errors share no narrower base.
            raise SpeechError(
                f"Piper failed ({type(error).__name__}). Reinstall piper-tts and onnxruntime"
            ) from error
        if not samples:
            raise SpeechError("Piper has no sound for this word")
        return Sound(samples, self.engine.config.sample_rate)

    def _pieces(self, text: str) -> Iterator[bytes]:
        for sentence in self.engine.phonemize(text.translate(_BRACKETS)):
            for phonemes in textwrap.wrap("".join(sentence), _PIECE_PHONEMES):
                for chunk in self.engine.synthesize(f"[[{phonemes}]]"):
                    yield chunk.audio_int16_bytes

    @cached_property
    def engine(self) -> "piper.PiperVoice":
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is read during the import.
        import onnxruntime  # type: ignore[import-untyped]
        import piper

        # Piper's own loader starts a thread for each core, and they spin between words.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # It would keep a plan for each length of word.
        session = onnxruntime.InferenceSession(self._model, options, ["CPUExecutionProvider"])
        config = json.loads(Path(f"{self._model}.json").read_bytes())
        return piper.PiperVoice(session, piper.PiperConfig.from_dict(config))
