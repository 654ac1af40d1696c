import numpy as np
import pytest

from signwire.inference import Network
from signwire.packs.features import MIRROR, shape_features
from signwire_training.teaching.mlp import Mlp
from tests.standins.hands import still


def test_the_gradients_are_the_loss_s_own():
    rng = np.random.default_rng(0)
    network = Mlp.random(np.ones(5, np.float32), 3, rng)
    batch = rng.normal(size=(8, 5)), np.eye(3)[rng.integers(3, size=8)]
    loss, slopes = network.gradients(*batch)
    for value, slope in zip([*network.weights, *network.biases], slopes, strict=True):
        steepest = np.abs(slope).argmax()
        value.flat[steepest] += 1e-3
        measured = (network.gradients(*batch)[0] - loss) / 1e-3
        value.flat[steepest] -= 1e-3
        assert measured == pytest.approx(slope.flat[steepest], rel=0.02)


def test_a_network_is_the_same_in_numpy_as_shipped_and_as_saved(pack, tmp_path):
    features = shape_features(np.array([still(letter)[:, :2] for letter in "amn"]))
    network = Mlp.load(pack.folder / "shapes.onnx", MIRROR)
    network.save(tmp_path / "again.onnx")
    for path in (pack.folder / "shapes.onnx", tmp_path / "again.onnx"):
        np.testing.assert_allclose(network(features), Network(path)(features)[0], atol=1e-4)
