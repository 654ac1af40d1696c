"""Runs a network on any number of rows, in blocks of one size.

OpenVINO plans anew whenever the size of a batch changes, which costs more than a small network
does. With one plan, a row's answer is also the same whatever rows come with it.
"""

import numpy as np

from signwire.arrays import Floats
from signwire.inference import Network, openvino


class BlockNetwork:
    def __init__(self, graph: openvino.Model, rows: int) -> None:
        """`graph` has one output, and takes a batch of any size."""
        shapes = [end.get_partial_shape() for end in graph.inputs]
        graph.reshape({place: [rows, *list(shape)[1:]] for place, shape in enumerate(shapes)})
        self._network, self._rows = Network(graph), rows

    def __call__(self, *inputs: Floats) -> Floats:
        """The inputs have the same number of rows, which is at least one."""
        count, rows = len(inputs[0]), self._rows
        if spare := -count % rows:
            padded = np.arange(count + spare)
            inputs = tuple(each.take(padded, 0, mode="clip") for each in inputs)
        if count <= rows:
            return self._network(*inputs)[0][:count]
        starts = range(0, count, rows)
        answers = [self._network(*[each[at : at + rows] for each in inputs])[0] for at in starts]
        return np.concatenate(answers)[:count]
