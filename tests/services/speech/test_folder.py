import resource

import pytest
from msgspec.structs import replace

from signwire.errors import SignwireError
from signwire_speech.folder import WavFolder
from signwire_speech.service import build
from signwire_speech.sound import Sound, SpeechError

SOUND = Sound(bytes(2**21), 8000)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_files_sort_in_spoken_order_across_restarts(tmp_path):
    folder = tmp_path / "new" / "words"
    for text in ("zoo", "ant", "ant"):
        WavFolder(folder).deliver(SOUND, text)
    assert names(folder) == ["000001-zoo.wav", "000002-ant.wav", "000003-ant.wav"]


def test_a_file_that_appears_meanwhile_is_not_overwritten(tmp_path):
    folder = WavFolder(tmp_path)
    (tmp_path / "000001-dog.wav").write_text("mine")
    folder.deliver(SOUND, "dog")
    assert (tmp_path / "000001-dog.wav").read_text() == "mine"
    assert names(tmp_path) == ["000001-dog.wav", "000002-dog.wav"]


@pytest.mark.parametrize(
    ("text", "name"), [("../a/b:\0c", "a-b-c"), ("josé", "josé"), ("手" * 256, "手" * 48)]
)
def test_any_word_makes_a_safe_name(tmp_path, text, name):
    WavFolder(tmp_path).deliver(SOUND, text)
    assert names(tmp_path) == [f"000001-{name}.wav"]


def test_a_full_disk_is_reported_without_the_word_and_leaves_no_part(tmp_path):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(SOUND.samples) // 2, limits[1]))
    try:
        with pytest.raises(SpeechError, match="Make room") as error:
            WavFolder(tmp_path).deliver(SOUND, "zebra")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "zebra" not in str(error.value)
    assert names(tmp_path) == []


def test_a_folder_that_cannot_be_made_stops_the_start(settings, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SignwireError, match="Cannot make the folder"):
        build(replace(settings, audio_out=tmp_path / "file" / "words"))
