"""Sound, and the two kinds of thing that handle it: voices and outlets."""

import io
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

import av

SAMPLE_BYTES = 2
_MP3_BITS_PER_S = 48_000


class SpeechError(Exception):
    """A voice or an outlet failed. Its text is one line on how to mend it, without the word."""


@dataclass(frozen=True)
class Sound:
    samples: bytes  # One channel of signed 16-bit samples.
    rate_hz: int

    @classmethod
    def from_mp3(cls, data: bytes) -> "Sound":
        """Raises ValueError if the data holds no sound."""
        try:
            with av.open(io.BytesIO(data), "r", "mp3") as container:
                frames = list(container.decode(audio=0))
                return _joined(frames, frames[0].sample_rate)
        except (av.FFmpegError, IndexError) as error:
            raise ValueError("not an MP3") from error

    def as_mp3(self) -> bytes:
        buffer = io.BytesIO()
        with av.open(buffer, "w", "mp3") as container:
            stream = container.add_stream(
                "mp3", self.rate_hz, layout="mono", bit_rate=_MP3_BITS_PER_S
            )
            container.mux([*stream.encode(self._frame()), *stream.encode()])
        return buffer.getvalue()

    @property
    def seconds(self) -> float:
        return len(self.samples) / SAMPLE_BYTES / self.rate_hz

    def resampled(self, rate_hz: int) -> "Sound":
        return _joined([self._frame()], rate_hz)

    def _frame(self) -> av.AudioFrame:
        frame = av.AudioFrame("s16", "mono", len(self.samples) // SAMPLE_BYTES)
        frame.planes[0].update(self.samples)
        frame.sample_rate = self.rate_hz
        return frame


class Voice(Protocol):
    name: str

    def say(self, text: str, now: float) -> Sound:
        """Raises `SpeechError` if it cannot."""


class Outlet(Protocol):
    def deliver(self, sound: Sound, text: str) -> None:
        """Returns once all of the sound is out. Raises `SpeechError` if it cannot be."""


def _joined(frames: Iterable[av.AudioFrame], rate_hz: int) -> Sound:
    resampler = av.AudioResampler("s16", "mono", rate_hz)
    parts = (part for frame in [*frames, None] for part in resampler.resample(frame))
    return Sound(b"".join(part.to_ndarray().tobytes() for part in parts), rate_hz)
