import numpy as np
import pytest

from signwire.blocks import BlockNetwork
from signwire.inference import openvino


@pytest.mark.parametrize("count", [1, 3, 4, 5, 8, 11])
def test_each_row_gets_its_own_answer_whether_or_not_the_last_block_is_full(count):
    inputs = [openvino.opset13.parameter([-1, 3], np.float32) for _ in range(2)]
    network = BlockNetwork(openvino.Model([openvino.opset13.subtract(*inputs)], inputs), 4)
    rows = np.arange(3.0 * count).reshape(count, 3)
    np.testing.assert_array_equal(network(3 * rows, rows), 2 * rows)
