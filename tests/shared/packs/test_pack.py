import string

import pytest

from signwire.errors import SignwireError
from signwire.packs.pack import load_pack


def test_the_built_in_pack_has_the_alphabet(pack):
    assert pack.letters == list(string.ascii_lowercase)


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [(None, r"built-in pack \(asl\)"), ('{"version": 2}', "upgrade"), ('{"version"', "damaged")],
)
def test_a_bad_pack_is_refused_with_its_cause(tmp_path, manifest, cause):
    if manifest:
        (tmp_path / "pack.json").write_text(manifest)
    with pytest.raises(SignwireError, match=cause):
        load_pack(str(tmp_path))
