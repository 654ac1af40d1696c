import pytest

from signwire import keys
from signwire.errors import SignwireError
from signwire.settings import Settings


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_keys_are_private_and_are_never_made_twice(tmp_path):
    made = list(keys.make_keys(tmp_path))
    before = contents(tmp_path)
    added = list(keys.make_keys(tmp_path, "app"))
    assert set(made) == set(before)
    assert before.items() <= contents(tmp_path).items()
    assert {path.name for path in added} == {
        "subscriber-app.key",
        "broker.key",
        "client.key_secret",
    }
    assert {path.stat().st_mode & 0o777 for path in made + added} == {0o600}


def test_a_secret_that_was_handed_over_is_not_replaced(tmp_path):
    list(keys.make_keys(tmp_path, "app"))
    (tmp_path / "subscribers/app/client.key_secret").unlink()
    assert list(keys.make_keys(tmp_path, "app")) == []


@pytest.mark.parametrize("name", ["../up", "..", "", "a b"])
def test_a_subscriber_s_name_is_no_path(tmp_path, name):
    with pytest.raises(SignwireError, match="name"):
        list(keys.make_keys(tmp_path, name))
    assert contents(tmp_path) == {}


def test_a_key_saved_on_windows_is_the_same_and_a_cut_one_is_named(tmp_path):
    list(keys.make_keys(tmp_path))
    key, path = keys.read_key(tmp_path, "broker.key"), tmp_path / "broker.key"
    path.write_bytes(b"\xef\xbb\xbf" + key + b"\r\n")
    assert keys.read_key(tmp_path, "broker.key") == key
    path.write_bytes(key[:30])
    with pytest.raises(SignwireError, match=r"broker\.key is not a key"):
        keys.read_key(tmp_path, "broker.key")


def test_the_gateway_s_token_comes_from_the_folder_unless_one_is_given(tmp_path):
    list(keys.make_keys(tmp_path))
    assert Settings.load({"keys": tmp_path}).token == (tmp_path / "token").read_text().strip()
    assert Settings.load({"keys": tmp_path, "token": "x" * 16}).token == "x" * 16
