import os
import subprocess
import sys
import wave

import numpy as np
import pytest
from msgspec.structs import asdict, replace

from signwire.downloads import piper_voice
from signwire.messages import End, Revision, Speech
from signwire_speech import service
from signwire_speech.piper_voice import PiperVoice
from signwire_speech.service import Speaking, build
from signwire_speech.sound import Sound, SpeechError


class Parrot:
    """A voice and an outlet in one, which fails for as long as it has a `fault`."""

    def __init__(self, name="parrot", fault=None):
        self.name, self.fault, self.heard = name, fault, []

    def say(self, text, now):
        self.deliver(None, text)
        return Sound(bytes(2), 8000)

    def deliver(self, sound, text):
        if self.fault:
            raise SpeechError(self.fault)
        self.heard.append(text)


@pytest.fixture(scope="module")
def piper(settings):
    return PiperVoice(piper_voice(settings))


@pytest.fixture
def outlet():
    return Parrot()


@pytest.fixture
def speaking(outlet):
    return Speaking([Parrot()], [outlet])


def test_a_held_word_waits_and_each_request_to_speak_it_sounds_once(speaking, outlet, word):
    held = word("dog", held=True)
    assert speaking.handle(held, 0)[0].problem == "held"
    for revision, speak in [(1, False), (2, True), (2, True), (3, True)]:
        speaking.handle(
            Revision(**asdict(held) | {"held": False, "revision": revision}, speak=speak), 0
        )
    assert outlet.heard == ["dog", "dog"]


@pytest.mark.parametrize("device", [None, "chosen"])
def test_a_page_s_word_sounds_from_the_page_or_the_chosen_device_and_never_both(
    settings, word, outlet, monkeypatch, device
):
    outlet.check = lambda: None
    monkeypatch.setattr(service, "Speaker", lambda _: outlet)
    (result,) = build(replace(settings, audio_device=device)).handle(
        word("dog", session="web-a"), 0
    )
    assert (result.topic, outlet.heard) == (("speech", ["dog"]) if device else ("sound", []))
    assert device or Sound.from_mp3(result.mp3).seconds > 0.2


def test_a_word_is_spoken_in_lower_case_and_reported(speaking, outlet, word):
    said = word("DOG")
    assert speaking.handle(said, 0) == [
        Speech(
            **said.header(), word_id=said.id, text="DOG", spoken=True, voice="parrot", problem=None
        )
    ]
    assert outlet.heard == ["dog"]


def test_an_unsure_word_is_not_spoken(speaking, outlet, word):
    [speech] = speaking.handle(word("dgo", unsure=True), 0)
    assert (speech.spoken, speech.voice, speech.problem) == (False, None, "unsure")
    assert outlet.heard == []


def test_a_word_sent_twice_is_spoken_once_but_one_spelled_twice_is_not(speaking, outlet, word):
    first = word("no")
    counts = [len(speaking.handle(message, 0)) for message in (first, word("no"), first)]
    assert counts == [1, 1, 0]
    assert outlet.heard == ["no", "no"]
    assert speaking.drops == {"repeated": 1}


def test_old_ids_are_forgotten(outlet, word, monkeypatch):
    monkeypatch.setattr(service, "REMEMBERED_WORDS", 2)
    speaking = Speaking([Parrot()], [outlet])
    for text in "abca":
        speaking.handle(word(text, id=text), 0)
    assert outlet.heard == list("abca")


def test_only_the_assemblers_end_is_sent_on(speaking, word):
    end = End(**word("a").header(), stage="assembler", reason="lost")
    assert speaking.handle(end, 0) == [replace(end, stage="speech")]
    for stage in ("capture", "landmarks", "speech"):
        assert speaking.handle(replace(end, stage=stage), 0) == []


def test_a_failed_outlet_spares_the_others_and_is_logged_once(outlet, word, caplog):
    broken = Parrot(fault="Unplugged")
    speaking = Speaking([Parrot()], [broken, outlet])
    for text in ("one", "two"):
        [speech] = speaking.handle(word(text), 0)
        assert (speech.spoken, speech.problem) == (False, "Unplugged")
    broken.fault = None
    assert speaking.handle(word("three"), 0)[0].spoken
    assert outlet.heard == ["one", "two", "three"]
    assert caplog.messages == ["Unplugged"]


def test_a_voice_that_cannot_load_is_reported_for_the_word(tmp_path, outlet, word):
    [speech] = Speaking([PiperVoice(tmp_path / "gone.onnx")], [outlet]).handle(word("dog"), 0)
    assert (speech.spoken, speech.voice) == (False, None)
    assert speech.problem.startswith("Piper failed")


def test_piper_writes_audible_speech_and_logs_no_word(settings, tmp_path, word, caplog):
    caplog.set_level("DEBUG")
    speaking = build(replace(settings, audio_out=tmp_path))
    [speech] = speaking.handle(word("dog"), 0)
    assert (speech.spoken, speech.voice, speech.problem) == (True, "piper", None)
    with wave.open(str(tmp_path / "000001-dog.wav")) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), np.int16)
        assert 0.2 < len(samples) / file.getframerate() < 1.5
    assert samples.std() > 1000
    assert "dog" not in caplog.text
    assert not speaking.handle(word(""), 0)[0].spoken


@pytest.fixture
def asked(piper, monkeypatch):
    """The phonemes of each piece that Piper's network is given."""
    pieces, to_ids = [], piper.engine.phonemes_to_ids
    monkeypatch.setattr(piper.engine, "phonemes_to_ids", lambda x: pieces.append(x) or to_ids(x))
    return pieces


def test_a_long_line_is_said_whole_in_pieces_that_take_little_memory(piper, asked):
    line = "777777777"
    assert piper.say(line, 0).seconds > 4
    assert max(map(len, asked)) <= 80 < sum(map(len, asked))
    assert [" ".join(map("".join, asked))] == list(map("".join, piper.engine.phonemize(line)))


def test_text_in_square_brackets_is_read_and_not_taken_for_phonemes(piper, asked):
    piper.say("[[dog]]", 0)
    assert asked == piper.engine.phonemize("dog")


def test_piper_names_single_letters_and_spells_abbreviations(piper):
    engine = piper.engine
    expected = {"i": "ˈaɪ", "a": "ˈeɪ", "ml": "ˌɛmˈɛl", "dog": "dˈɒɡ"}  # noqa: RUF001
    assert {text: "".join(engine.phonemize(text)[0]) for text in expected} == expected


def test_onnxruntime_is_not_loaded_before_its_telemetry_is_off():
    script = """
import os, sys
def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.getenv("ORT_DISABLE_TELEMETRY"), flush=True)
        os._exit(0)
sys.addaudithook(watch)
from signwire_speech.service import PiperVoice
PiperVoice("unused").engine
"""
    variables = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    assert subprocess.check_output([sys.executable, "-c", script], env=variables).strip() == b"1"
