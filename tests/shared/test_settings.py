import re
from pathlib import Path

import pytest

from signwire.errors import SignwireError
from signwire.settings import Settings, variable


def test_an_option_beats_a_variable_which_beats_the_default(monkeypatch):
    monkeypatch.setenv("SIGNWIRE_CLASSIFIERS", "3")
    monkeypatch.setenv("SIGNWIRE_VOICE", "gtts")
    loaded = Settings.load({"voice": "piper", "classifiers": None})
    assert (loaded.classifiers, loaded.voice, loaded.tracker) == (3, "piper", "openvino")


def test_another_process_loads_the_same_settings(monkeypatch):
    given = Settings(source="007", audio_out=Path("é b"), audio_device="3", classifiers=2)
    for name, value in given.variables().items():
        monkeypatch.setenv(name, value)
    assert Settings.load() == given


@pytest.mark.parametrize(("name", "value"), [("classifiers", "0"), ("session", "a/b")])
def test_a_bad_value_names_its_setting(name, value):
    with pytest.raises(SignwireError, match=name):
        Settings.load({name: value})


def test_the_manual_lists_every_setting():
    page = (Path(__file__).parents[2] / "docs/commands.md").read_text()
    listed = set(re.findall(r"^\| `(SIGNWIRE_\w+)`", page, re.MULTILINE))
    assert listed == set(map(variable, Settings.__struct_fields__))
