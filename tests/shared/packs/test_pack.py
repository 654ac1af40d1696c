import json
import shutil
import string

import pytest

from signwire.errors import SignwireError
from signwire.packs.pack import built_in_packs, load_pack, seal_pack
from signwire_classifier.reader import open_reader


@pytest.fixture
def copy(pack, tmp_path):
    return shutil.copytree(pack.folder, tmp_path / "pack")


def edit(folder, **changes):
    manifest = folder / "pack.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | changes))


@pytest.mark.parametrize(
    ("name", "signs", "controls"),
    [
        ("asl", string.ascii_lowercase, ["palm", "thumb_down", "rest"]),
        ("asl-digits", string.digits, ["thumb_down", "rest"]),
        ("isl-digits", string.digits, ["rest"]),
        ("isl", string.ascii_lowercase, ["thumb_down", "rest"]),
    ],
)
def test_a_built_in_pack_has_its_signs_a_card_and_no_control_that_clashes(name, signs, controls):
    pack = load_pack(name)
    assert (pack.letters, pack.manifest.controls) == (list(signs), controls)
    assert "HaGRID" in (built_in_packs()[name] / "card.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [(None, "asl-digits"), ('{"version": 2}', "upgrade"), ('{"version"', "damaged")],
)
def test_a_bad_manifest_is_refused_with_its_cause(tmp_path, manifest, cause):
    if manifest:
        (tmp_path / "pack.json").write_text(manifest)
    with pytest.raises(SignwireError, match=cause):
        load_pack(str(tmp_path))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"signs": ["palm", "a"]}, "palm clashes with a control"),
        ({"signs": ["a", "a"]}, "listed twice"),
        ({"signs": ["a", "b"]}, "do not match"),
        ({"controls": ["wave"]}, "not a control"),
        ({"files": {"../shapes.onnx": ""}}, "damaged"),
        ({"files": {}}, "lists no model"),
    ],
)
def test_a_manifest_that_makes_no_sense_is_refused(copy, changes, cause):
    edit(copy, **changes)
    with pytest.raises(SignwireError, match=cause):
        load_pack(str(copy))


@pytest.mark.parametrize(
    "harm",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(path.read_bytes()[:-1] + b"x"),
        lambda path: shutil.copy(load_pack("isl").folder / path.name, path),
    ],
    ids=["missing", "changed", "another pack's"],
)
def test_a_harmed_model_is_refused_at_load(copy, harm):
    harm(copy / "shapes.onnx")
    with pytest.raises(SignwireError, match=r"damaged.*shapes\.onnx"):
        load_pack(str(copy))


@pytest.mark.parametrize("other", ["isl", "asl-digits"])
def test_a_model_that_does_not_fit_its_labels_is_refused_before_any_hand(copy, pack, other):
    shutil.copy(load_pack(other).folder / "shapes.onnx", copy)
    with pytest.raises(SignwireError, match=r"shapes\.onnx does not match"):
        open_reader(seal_pack(copy, pack.manifest))
