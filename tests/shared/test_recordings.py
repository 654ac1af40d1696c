import numpy as np
import pytest

from signwire.errors import SignwireError
from signwire.recordings import read_recording

ARRAYS = {
    "xyz": np.zeros((5, 2, 21, 3), np.float32),
    "offsets": [0, 1, 5],
    "label": ["A", ""],
    "signer": ["x", "y"],
    "fps": [0, 30],
}


def test_it_is_cut_into_takes(tmp_path):
    np.savez(tmp_path / "r.npz", **ARRAYS)
    takes = read_recording(tmp_path / "r.npz")
    assert [(len(t.xyz), t.label, t.fps) for t in takes] == [(1, "a", 0), (4, "", 30)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "upgrade"),
        ({"offsets": [0, 9, 5]}, "offsets"),
        ({"xyz": np.zeros((5, 21, 3))}, "shape"),
        ({"fps": [0, 0]}, "fps"),
        ({"label": np.array([{}, {}])}, "not a whole recording"),
    ],
)
def test_a_bad_one_is_refused_with_its_cause(tmp_path, change, cause):
    np.savez(tmp_path / "r.npz", **ARRAYS | change)
    with pytest.raises(SignwireError, match=cause):
        read_recording(tmp_path / "r.npz")


@pytest.mark.parametrize("kept", [0, 10, 500])
def test_a_cut_one_is_refused(tmp_path, kept):
    path = tmp_path / "r.npz"
    np.savez(path, **ARRAYS)
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(SignwireError, match="not a whole recording"):
        read_recording(path)
