"""`sounddevice` is a stand-in here, so that a device can be unplugged or made to hang."""

import sys
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from signwire_speech import speaker
from signwire_speech.service import build
from signwire_speech.sound import Sound, SpeechError
from signwire_speech.speaker import Speaker

SOUND = Sound(b"\1\1" * 800, 8000)
HEADSET = {"index": 0, "name": "Headset", "max_output_channels": 2, "default_samplerate": 48000.0}


class PortAudio:
    """Like the real one, it sees only the devices that were plugged in when it last started."""

    _libname = None

    class PortAudioError(Exception):
        pass

    def __init__(self):
        self.plugged = [HEADSET]
        self.played = []
        self.flowing = threading.Event()
        self.flowing.set()
        self._initialize()

    def _initialize(self):
        self._initialized, self.listed = 1, list(self.plugged)

    def _terminate(self):
        self._initialized = 0

    _exit_handler = _terminate

    def query_devices(self, device=None, kind=None):
        if kind is None:
            return self.listed
        if not self.listed or device not in (None, 0, "Head"):
            raise ValueError("No output device")
        return HEADSET

    @contextmanager
    def RawOutputStream(self, rate_hz, **_):  # noqa: N802
        if not self.plugged:
            raise self.PortAudioError("Device unavailable", -9985)
        self.flowing.wait()
        yield SimpleNamespace(
            latency=0, write=lambda samples: self.played.append(Sound(samples, rate_hz))
        )


@pytest.fixture
def portaudio(monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", PortAudio())
    return sys.modules["sounddevice"]


@pytest.mark.parametrize("device", [None, "0", "Head"])
def test_sound_is_played_at_the_devices_own_rate(portaudio, device):
    Speaker(device).deliver(SOUND, "a")
    [played] = portaudio.played
    assert (played.rate_hz, played.seconds) == (48000, pytest.approx(SOUND.seconds))


def test_an_unknown_device_is_reported_with_the_choices(portaudio):
    with pytest.raises(SpeechError, match=r"'Radio'.*one of 0 \(Headset\)"):
        Speaker("Radio").deliver(SOUND, "a")


def test_an_unplugged_device_plays_again_once_it_is_back(portaudio):
    headset = Speaker(None)
    portaudio.plugged = []
    for cause in ("Device unavailable", "There is no speaker"):
        with pytest.raises(SpeechError, match=cause):
            headset.deliver(SOUND, "a")
    portaudio.plugged = [HEADSET]
    headset.deliver(SOUND, "a")
    assert len(portaudio.played) == 1


def test_only_the_first_word_waits_for_a_stuck_device(portaudio, monkeypatch):
    headset = Speaker(None)
    portaudio.flowing.clear()
    for grace_s in (0.01, 3600):
        monkeypatch.setattr(speaker, "GRACE_S", grace_s)
        with pytest.raises(SpeechError, match="stuck"):
            headset.deliver(SOUND, "a")
    portaudio.flowing.set()


def test_without_portaudio_the_service_starts_and_says_what_to_install(
    settings, word, monkeypatch, caplog
):
    monkeypatch.setitem(sys.modules, "sounddevice", None)
    speaking = build(settings)
    [warning] = caplog.messages
    assert "Install libportaudio2" in warning
    [speech] = speaking.handle(word("dog"), 0)
    assert (speech.spoken, speech.problem) == (False, warning)
    assert caplog.messages == [warning]


def test_a_device_and_a_folder_both_get_the_word(portaudio, settings, tmp_path, word):
    speaking = build(replace(settings, audio_device="Head", audio_out=tmp_path))
    assert speaking.handle(word("dog"), 0)[0].spoken
    assert len(portaudio.played) == len(list(tmp_path.iterdir())) == 1
