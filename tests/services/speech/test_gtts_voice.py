import os
import stat
import wave

import pytest
import trustme
from msgspec.structs import replace

from signwire.downloads import piper_voice
from signwire_speech import gtts_voice
from signwire_speech.cache import WordCache
from signwire_speech.gtts_voice import REST_S, GttsVoice
from signwire_speech.service import build
from signwire_speech.sound import SpeechError
from tests.standins.google_voice import RATE_HZ, google_voice


@pytest.fixture(scope="module")
def models(settings):
    """Fetched before the stand-in becomes the proxy."""
    return piper_voice(settings).parent


@pytest.fixture(autouse=True)
def google(monkeypatch):
    with google_voice() as server:
        for name, value in server.variables.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "gtts"


@pytest.fixture
def voice(folder):
    return GttsVoice(WordCache(folder))


def test_the_service_uses_gtts_and_falls_back_to_piper_saying_so(
    settings, models, google, tmp_path, word, caplog
):
    caplog.set_level("DEBUG")
    speaking = build(
        replace(settings, voice="gtts", models=models, cache=tmp_path, audio_out=tmp_path)
    )
    [speech] = speaking.handle(word("ZEBRA"), 0)
    assert (speech.spoken, speech.voice, speech.problem) == (True, "gtts", None)
    assert google.words == ["zebra"]
    with wave.open(str(tmp_path / "000001-zebra.wav")) as file:
        assert file.getnframes() / RATE_HZ == pytest.approx(0.3, abs=0.05)

    google.answer = 429
    problem = "gTTS failed: the server answered 429. Using piper instead"
    for text in ("cat", "dog"):
        [speech] = speaking.handle(word(text), 0)
        assert (speech.spoken, speech.voice, speech.problem) == (True, "piper", problem)
    assert caplog.messages.count(problem) == 1
    assert "zebra" not in caplog.text


@pytest.mark.parametrize(
    ("answer", "cause"),
    [("no audio", "no audio"), ("noise", "no audio"), (500, "500"), ("silence", "no answer")],
)
def test_a_bad_answer_is_a_failure_and_is_not_kept(
    voice, google, folder, monkeypatch, answer, cause
):
    if answer == "silence":
        monkeypatch.setattr(gtts_voice, "TIMEOUT_S", 0.2)
    google.answer = answer
    with pytest.raises(SpeechError, match=cause):
        voice.say("dog", 0)
    assert not folder.exists()


def test_no_word_is_sent_to_an_untrusted_server(voice, google, monkeypatch):
    with trustme.CA().cert_pem.tempfile() as bundle:
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", bundle)
        with pytest.raises(SpeechError, match="certificate"):
            voice.say("dog", 0)
    assert google.words == []


def test_after_a_failure_the_server_is_left_alone_for_a_while(voice, google):
    known = voice.say("known", 0)
    google.answer = 500
    for text, now in [("first", 0), ("second", REST_S - 1)]:
        with pytest.raises(SpeechError):
            voice.say(text, now)
    assert voice.say("known", 1) == known
    google.answer = "audio"
    voice.say("third", REST_S)
    assert google.words == ["known", "first", "third"]


def test_punctuation_alone_is_not_sent(voice, google):
    with pytest.raises(SpeechError, match="no sound"):
        voice.say("?", 0)
    assert google.words == []


def test_the_cache_outlives_the_service_and_is_private(voice, google, folder):
    assert voice.say("dog", 0) == GttsVoice(WordCache(folder)).say("dog", 0)
    assert google.words == ["dog"]
    [file] = folder.iterdir()
    assert "dog" not in file.name
    assert [stat.S_IMODE(path.stat().st_mode) for path in (folder, file)] == [0o700, 0o600]


def test_a_damaged_cache_entry_is_fetched_again(voice, google, folder):
    sound = voice.say("dog", 0)
    next(folder.iterdir()).write_text("damaged")
    assert voice.say("dog", 0) == sound
    assert google.words == ["dog", "dog"]


def test_a_cache_that_cannot_be_written_costs_one_warning(voice, folder, caplog):
    folder.touch()
    assert voice.say("cat", 0).samples
    assert voice.say("dog", 0).samples
    assert len(caplog.messages) == 1


def test_a_full_cache_loses_the_word_used_longest_ago(folder):
    cache = WordCache(folder, limit_bytes=2)
    cache.put("a", b"a")
    cache.put("b", b"b")
    for path in folder.iterdir():
        os.utime(path, (0, path.read_bytes()[0]))
    cache.get("a")
    cache.put("c", b"c")
    assert [cache.get(text) for text in "abc"] == [b"a", None, b"c"]
