"""Plays each word on a sound device, through PortAudio."""

import atexit
import ctypes
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from types import ModuleType

from signwire_speech.deadline import in_background
from signwire_speech.sinks import SERVER_DEVICE, choose_sink, sinks
from signwire_speech.sound import SAMPLE_BYTES, Sound, SpeechError

# Beyond the sound's own length. A sleeping Bluetooth speaker can take two seconds to wake.
GRACE_S = 4.0
_STUCK = "The sound device is stuck. Plug it in again, or choose another --audio-device"


class Speaker:
    """Opens the device for each word, so that it is free between words and can come and go."""

    def __init__(self, device: str | None) -> None:
        self._device = int(device) if device and device.isdecimal() else device
        self._call: Future[None] | None = None
        self._rescan = False

    def check(self) -> None:
        """Raises `SpeechError` if there is no such device. It also loads PortAudio."""
        self._use(self._find, GRACE_S)

    def deliver(self, sound: Sound, text: str) -> None:
        self._use(partial(self._play, sound), sound.seconds + GRACE_S)

    def _use(self, action: Callable[[ModuleType], object], timeout_s: float) -> None:
        if self._call and not self._call.done():
            raise SpeechError(_STUCK)
        self._call = in_background(partial(self._with_portaudio, action))
        try:
            self._call.result(timeout_s)
        except TimeoutError as error:
            raise SpeechError(_STUCK) from error

    def _with_portaudio(self, action: Callable[[ModuleType], object]) -> None:
        sounddevice = _load_portaudio()
        try:
            if self._rescan:  # PortAudio lists the devices only when it starts.
                if sounddevice._initialized:
                    sounddevice._terminate()
                sounddevice._initialize()
            self._rescan = True
            action(sounddevice)
            self._rescan = False
        except sounddevice.PortAudioError as error:
            raise SpeechError(
                f"The sound device failed ({error.args[0]}). "
                "Plug it in again, or choose another --audio-device"
            ) from error

    def _find(self, sounddevice: ModuleType) -> tuple[int | str | None, int]:
        """The device to open, and its own sample rate."""
        device = self._device
        if isinstance(device, str) and choose_sink(device):
            device = SERVER_DEVICE
        try:
            return device, int(sounddevice.query_devices(device, "output")["default_samplerate"])
        except (ValueError, OverflowError, sounddevice.PortAudioError) as error:
            if device != self._device:
                raise SpeechError("To play into a sink, install libasound2-plugins") from error
            outputs = [x for x in sounddevice.query_devices() if x["max_output_channels"]]
            choices = ", ".join([*(f"{x['index']} ({x['name']})" for x in outputs), *sinks()])
            if not choices:
                raise SpeechError("There is no speaker. Plug one in, or use --audio-out") from error
            wanted = "the default" if self._device is None else repr(self._device)
            raise SpeechError(
                f"No single sound device matches {wanted}. Set --audio-device to one of {choices}"
            ) from error

    def _play(self, sound: Sound, sounddevice: ModuleType) -> None:
        device, rate_hz = self._find(sounddevice)
        sound = sound.resampled(rate_hz)
        with sounddevice.RawOutputStream(
            sound.rate_hz, device=device, channels=1, dtype="int16"
        ) as stream:
            # On ALSA, stopping throws away what is still in the buffer. Let that be silence.
            silence = bytes(SAMPLE_BYTES * round(2 * stream.latency * sound.rate_hz))
            stream.write(sound.samples + silence)


def _load_portaudio() -> ModuleType:
    try:
        import sounddevice
    except Exception as error:  # Importing starts PortAudio, whose error class is not yet at hand.
        raise SpeechError(
            "PortAudio is missing or cannot start. Install libportaudio2, or use --audio-out"
        ) from error
    # The process may exit in the middle of a word. sounddevice would then wait on a stuck device,
    # or unload the library under the thread that is playing. ctypes never unloads one.
    atexit.unregister(sounddevice._exit_handler)
    ctypes.CDLL(sounddevice._libname)
    module: ModuleType = sounddevice
    return module
