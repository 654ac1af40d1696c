import unicodedata

import pytest

from signwire.errors import SignwireError
from signwire_training.datasets.folders import find_items


@pytest.fixture
def found(tmp_path):
    def items(*names):
        for name in names:
            path = tmp_path / "my signs" / name
            (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
            path.touch()
        return find_items(tmp_path / "my signs")

    return items


def test_labels_are_the_same_however_they_and_their_files_are_written(found):
    decomposed = unicodedata.normalize("NFD", "Ñ")
    items = found("A/1.JPG", "a /2.pgm", f"{decomposed}/é 1.webp", "Thank_You/x.MOV")
    assert [(item.label, item.kind) for item in items] == [
        *[("a", "picture")] * 2,
        ("thank you", "clip"),
        ("ñ", "picture"),
    ]


def test_what_file_browsers_and_archives_leave_is_passed_over(found):
    junk = [".DS_Store", "a/Thumbs.db", "a/._1.jpg", "__MACOSX/a/1.jpg", "README.txt", "chart.png"]
    assert [item.label for item in found("a/1.jpg", "b/1.jpg", *junk)] == ["a", "b"]


def test_a_test_part_is_marked_and_is_no_signer(found):
    items = found("Train/a/1.jpg", "Train/b/1.jpg", "test/a/1.jpg", "test/b/")
    assert [(i.label, i.test) for i in items] == [("a", True), ("a", False), ("b", False)]
    assert len({item.signer for item in items}) == 1


def test_a_word_may_be_train_or_test(found):
    items = found("train/1.mp4", "test/1.mp4", "bus/1.mp4")
    assert [(i.label, i.test) for i in items] == [(x, False) for x in ("bus", "test", "train")]


def test_the_folders_above_the_labels_are_signers(found):
    items = found("ann/a/1.jpg", "ann/b/1.jpg", "bo/a/1.jpg")
    assert [item.source for item in items] == ["ann", "ann", "bo"]
    assert len({item.signer for item in items}) == 2


def test_files_may_be_named_by_label(found):
    items = found("A.mp4", "a_02.mp4", "thank you (2).mp4", "7-1.mp4", "10.mp4")
    assert sorted(item.label for item in items) == ["10", "7", "a", "a", "thank you"]


def test_a_camera_s_own_names_take_their_folder_s_label(found):
    assert {item.label for item in found("IMG_0001.jpg", "IMG_0002.jpg")} == {"my signs"}


def test_a_test_part_may_be_named_by_label_beside_label_folders(found):
    items = found("asl_train/A/1.jpg", "asl_train/B/1.jpg", "asl_test/A_test.jpg", "asl_test/B.jpg")
    assert [(i.label, i.test) for i in items] == [(x, test) for test in (True, False) for x in "ab"]


@pytest.mark.parametrize("empty", ["c/", "c/.DS_Store"])
def test_an_empty_class_is_an_error(found, empty):
    with pytest.raises(SignwireError, match="class c is empty"):
        found("a/1.jpg", "b/1.jpg", empty)
