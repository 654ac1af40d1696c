import numpy as np
import pytest

from signwire.errors import SignwireError
from signwire.recordings import Take, read_recording, stack_hands, write_recording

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


def test_what_is_written_is_read_back_with_its_crops(tmp_path):
    hand, crops = np.ones((21, 3)), np.full((2, 128, 128), 7, np.uint8)
    takes = [
        Take(stack_hands([[hand], []]), "ñ", "Zoë", 30, crops),
        Take(stack_hands([[hand, 2 * hand]]), "thank you", "", 0),
    ]
    write_recording(tmp_path / "takes.npz", takes)
    first, second = read_recording(tmp_path / "takes.npz")
    assert (first.label, first.signer, first.fps, second.label) == ("ñ", "Zoë", 30, "thank you")
    np.testing.assert_array_equal(first.xyz[:, :, 0, 0], [[1, np.nan], [np.nan, np.nan]])
    np.testing.assert_array_equal(second.xyz, takes[1].xyz)
    np.testing.assert_array_equal(first.crops, crops)
    assert not second.crops.any()


def test_a_write_that_is_interrupted_leaves_the_older_file_alone(tmp_path, monkeypatch):
    def interrupted(file, **arrays):
        file.write(b"PK")
        raise KeyboardInterrupt

    path = tmp_path / "takes.npz"
    write_recording(path, [Take(stack_hands([[]]), "a", "", 0)])
    monkeypatch.setattr(np, "savez_compressed", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_recording(path, [])
    assert ([take.label for take in read_recording(path)], list(tmp_path.iterdir())) == (
        ["a"],
        [path],
    )
