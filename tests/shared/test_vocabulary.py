import unicodedata

import pytest

from signwire.errors import SignwireError
from signwire.vocabulary import MAX_VOCABULARY_BYTES, read_vocabulary

CLEAN = "Siobhán\nO'Brien\nKubeCon\n"
TERMS = {"siobhan": "Siobhán", "obrien": "O'Brien", "kubecon": "KubeCon"}


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", " \r\n\r\n").encode("utf-8-sig"),
        unicodedata.normalize("NFD", CLEAN).encode(),
        '# People\n"Siobhán", O\'Brien; KubeCon # work'.encode(),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_terms(tmp_path, content):
    (tmp_path / "v.txt").write_bytes(content)
    assert read_vocabulary(tmp_path / "v.txt") == TERMS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.encode("cp1252"), "not UTF-8"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        ("Ann".encode("utf-16-le"), "line 1: it holds a NUL"),
        (b"fine\nR2D2", "line 2: 'R2D2'"),
        (b"a " * MAX_VOCABULARY_BYTES, "limit"),
        (None, "No such file"),
    ],
    ids=["cp1252", "utf-16", "no mark", "digits", "huge", "missing"],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    if content:
        (tmp_path / "v.txt").write_bytes(content)
    with pytest.raises(SignwireError, match=cause):
        read_vocabulary(tmp_path / "v.txt")
