import shutil

import pytest

from signwire.errors import SignwireError
from signwire_training.teaching.staging import staged


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def older(pack, tmp_path):
    return shutil.copytree(pack.folder, tmp_path / "pack")


def test_an_older_pack_is_replaced_whole(older, tmp_path):
    with staged(older) as new:
        (new / "pack.json").write_bytes(b"new")
    assert contents(tmp_path) == {older / "pack.json": b"new"}


def test_an_interruption_leaves_the_older_pack_and_nothing_else(older, tmp_path):
    before = contents(tmp_path)

    def interrupted():
        with staged(older) as new:
            (new / "pack.json").write_bytes(b"new")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert (contents(tmp_path), list(tmp_path.iterdir())) == (before, [older])


@pytest.mark.parametrize(
    ("file", "destination", "cause"),
    [
        ("pack/my takes.npz", "pack", "my takes.npz, which is no part of a pack"),
        ("photos/1.jpg", "photos", "not a pack"),
        ("app/pack.json", "app", "not a pack"),
        ("notes", "notes", "not a pack"),
    ],
)
def test_nothing_but_a_pack_is_ever_replaced(older, tmp_path, file, destination, cause):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_bytes(b"{}")
    before = contents(tmp_path)
    with pytest.raises(SignwireError, match=cause), staged(tmp_path / destination):
        pass
    assert contents(tmp_path) == before
