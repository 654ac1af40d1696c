import os
import subprocess
import sys

import numpy as np
import pytest

from signwire.errors import SignwireError
from signwire.inference import Network, cached_network, openvino


@pytest.fixture
def adder():
    inputs = [openvino.opset13.parameter([-1, 3], np.float32) for _ in range(2)]
    return Network(openvino.Model([openvino.opset13.add(*inputs)], inputs))


def test_batches_of_any_size_keep_full_precision_and_outlive_the_next_call(adder):
    batches = [np.full((size, 3), 1 + size * 1e-6, np.float32) for size in (5, 5, 1)]
    batches[1] *= 2
    results = [adder(batch, batch) for batch in batches]
    for batch, (total,) in zip(batches, results, strict=True):
        np.testing.assert_array_equal(total, 2 * batch)


def test_inputs_of_another_type_or_order_are_converted_and_left_alone(adder):
    given = np.arange(6, dtype=np.float64).reshape(3, 2).T
    np.testing.assert_array_equal(adder(given, given)[0], [[0, 4, 8], [2, 6, 10]])
    np.testing.assert_array_equal(given, [[0, 2, 4], [1, 3, 5]])


def test_an_input_of_the_wrong_shape_is_refused_and_not_stretched(adder):
    row = np.ones((1, 3), np.float32)
    adder(row, row)
    with pytest.raises(RuntimeError):
        adder(row, row[:, :1])


@pytest.mark.parametrize("content", [None, b"", b"not a network"])
def test_a_file_that_is_no_network_is_named_quietly(content, tmp_path, capfd):
    path = tmp_path / "letters.onnx"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(SignwireError, match=r"letters\.onnx is missing or is not a network"):
        Network(path)
    assert capfd.readouterr() == ("", "")


def test_a_kept_network_is_compiled_again_only_if_it_or_its_source_has_changed(tmp_path):
    source, kept, made = tmp_path / "source", tmp_path / "cache/kept.blob", []

    def scaler():
        made.append(source.read_text())
        given = openvino.opset13.parameter([1], np.float32)
        return openvino.Model([given * np.array(made[-1:], np.float32)], [given])

    def result(path=kept):
        return cached_network(path, scaler, [source])(np.ones(1))[0].item()

    source.write_text("2")
    assert (result(), result(), made) == (2, 2, ["2"])
    source.write_text("3")
    assert (result(), result(), made) == (3, 3, ["2", "3"])
    kept.write_bytes(kept.read_bytes()[:-1])
    assert (result(), result(), made) == (3, 3, ["2", "3", "3"])
    assert result(source / "cannot be written") == 3


def test_telemetry_is_never_loaded(tmp_path):
    """A stand-in shadows the real package, so that a failure here sends nothing."""
    (tmp_path / "openvino_telemetry.py").write_text("import os; os._exit(1)")
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    subprocess.run([sys.executable, "-c", "import signwire.inference"], env=environment, check=True)
