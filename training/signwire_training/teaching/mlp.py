"""A small MLP in NumPy, so that teaching by landmarks needs no torch.

It has the layers of the `asl` pack's shape network, and so can start from that one's weights.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import onnx
from onnx import helper, numpy_helper
from scipy.special import expit, log_softmax, softmax

from signwire.arrays import Floats

Optimizer = Literal["adam", "sgd"]
Batch = tuple[Floats, Floats]
"""Features, and the probability that each row should be given for each label."""

HIDDEN = (256, 128)
STEPS_AN_EPOCH = 100
_RATES = {"adam": 2e-3, "sgd": 0.03}
_MOMENTUM, _SECOND_MOMENTUM, _DECAY = 0.9, 0.99, 0.05
_WARMING_STEPS = 50
_ONNX_OPSET, _ONNX_IR = 20, 9


@dataclass
class Mlp:
    weights: list[Floats]  # (outputs, inputs) for each layer.
    biases: list[Floats]
    mirror: Floats  # Features times this are those of the mirror image.

    @classmethod
    def random(cls, mirror: Floats, outputs: int, rng: np.random.Generator) -> "Mlp":
        sizes = list(itertools.pairwise([len(mirror), *HIDDEN, outputs]))
        weights = [rng.normal(0, n**-0.5, (m, n)).astype(np.float32) for n, m in sizes]
        return cls(list(weights), [np.zeros(m, np.float32) for _, m in sizes], mirror)

    @classmethod
    def load(cls, path: Path, mirror: Floats) -> "Mlp":
        graph = onnx.load(path, load_external_data=False).graph
        arrays = {each.name: numpy_helper.to_array(each).copy() for each in graph.initializer}
        layers = [node.input for node in graph.node if node.op_type == "Gemm"][: len(HIDDEN) + 1]
        return cls([arrays[x[1]] for x in layers], [arrays[x[2]] for x in layers], mirror)

    def __call__(self, features: Floats) -> Floats:
        """Probabilities, averaged over each row and its mirror image as in the saved network."""
        logits = self._forward(features)[0] + self._forward(features * self.mirror)[0]
        probabilities: Floats = softmax(logits / 2, axis=1)
        return probabilities

    def fit(
        self, batch: Callable[[], Batch], epochs: int, optimizer: Optimizer, pace: float = 1
    ) -> Iterator[float]:
        """Yields each epoch's mean loss. `pace` scales the learning rate."""
        parameters = [*self.weights, *self.biases]
        means, squares = ([np.zeros_like(each) for each in parameters] for _ in range(2))
        steps, losses = epochs * STEPS_AN_EPOCH, []
        for step in range(1, steps + 1):
            loss, slopes = self.gradients(*batch())
            schedule = min(1, step / _WARMING_STEPS) * math.cos(math.pi / 2 * step / steps) ** 2
            rate = pace * _RATES[optimizer] * schedule
            for value, slope, mean, square in zip(parameters, slopes, means, squares, strict=True):
                mean += (1 - _MOMENTUM) * (slope - mean)
                if optimizer == "adam":
                    square += (1 - _SECOND_MOMENTUM) * (slope * slope - square)
                    spread = np.sqrt(square / (1 - _SECOND_MOMENTUM**step)) + 1e-7
                    value -= rate * (mean / spread + _DECAY * value)
                else:
                    value -= rate / (1 - _MOMENTUM) * mean / max(1, _length(slope))
            losses.append(loss)
            if step % STEPS_AN_EPOCH == 0:
                yield float(np.mean(losses[-STEPS_AN_EPOCH:]))

    def gradients(self, features: Floats, targets: Floats) -> tuple[float, list[Floats]]:
        """The cross-entropy, and its slope for each of the weights and then the biases."""
        logits, inputs, gates = self._forward(features)
        logs = log_softmax(logits, axis=1)
        error = (np.exp(logs) - targets.astype(np.float32)) / len(features)
        weights, biases = [], []
        for layer in reversed(range(len(self.weights))):
            weights.append(error.T @ inputs[layer])
            biases.append(error.sum(axis=0))
            if layer:
                gate = gates[layer - 1]
                error = (error @ self.weights[layer]) * (gate + inputs[layer] * (1 - gate))
        return -float((targets * logs).sum(axis=1).mean()), [*weights[::-1], *biases[::-1]]

    def save(self, path: Path) -> None:
        """As ONNX that takes any batch size and gives probabilities."""
        arrays = {"mirror": self.mirror, "half": np.array(0.5, np.float32)}
        nodes = [helper.make_node("Mul", ["features", "mirror"], ["mirrored"])]
        for side in ("features", "mirrored"):
            last = side
            for layer, values in enumerate(zip(self.weights, self.biases, strict=True)):
                names, total = [f"weight{layer}", f"bias{layer}"], f"{side}{layer}"
                arrays |= zip(names, values, strict=True)
                nodes.append(helper.make_node("Gemm", [last, *names], [total], transB=1))
                if layer < len(HIDDEN):
                    gate, last = f"{total}.gate", f"{total}.silu"
                    nodes.append(helper.make_node("Sigmoid", [total], [gate]))
                    nodes.append(helper.make_node("Mul", [total, gate], [last]))
        nodes += [
            helper.make_node("Add", [f"features{len(HIDDEN)}", f"mirrored{len(HIDDEN)}"], ["sum"]),
            helper.make_node("Mul", ["sum", "half"], ["logits"]),
            helper.make_node("Softmax", ["logits"], ["probabilities"]),
        ]
        ends = [
            [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["batch", len(like)])]
            for name, like in (("features", self.mirror), ("probabilities", self.biases[-1]))
        ]
        constants = [numpy_helper.from_array(value, name) for name, value in arrays.items()]
        graph = helper.make_graph(nodes, "mlp", ends[0], ends[1], constants)
        opsets = [helper.make_opsetid("", _ONNX_OPSET)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=_ONNX_IR), path)

    def _forward(self, features: Floats) -> tuple[Floats, list[Floats], list[Floats]]:
        """The logits, each layer's input, and each SiLU's gate."""
        inputs, gates = [features], []
        for weight, bias in zip(self.weights[:-1], self.biases[:-1], strict=True):
            total = inputs[-1] @ weight.T + bias
            gates.append(expit(total))
            inputs.append(total * gates[-1])
        return inputs[-1] @ self.weights[-1].T + self.biases[-1], inputs, gates


def _length(slope: Floats) -> float:
    return float(np.linalg.norm(slope))
