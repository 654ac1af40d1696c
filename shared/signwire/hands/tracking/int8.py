"""Rewrites a network's convolutions to work on 8-bit integers, which can halve their cost.

The weights are rounded as they are loaded. What each layer's input spans was measured by
`signwire_training.calibrate`, and is kept in `ranges/`.
"""

import zlib
from collections.abc import Mapping
from pathlib import Path

import cv2
import numpy as np

from signwire.arrays import Floats
from signwire.hands.tracking.trimming import constant_of
from signwire.inference import openvino

_ops = openvino.opset13
# Each kind of layer, and its largest weight. Processors without VNNI add pairs of a plain
# convolution's products in 16 bits, which weights of a full 8 bits would overflow.
_CONVOLUTIONS = {"Convolution": 63, "GroupConvolution": 127}
_OPENCV_AVX2 = 11  # CV_CPU_AVX2, which the Python bindings do not name.


def cpu_suits_int8() -> bool:
    """int8 is known to be faster, and as exact, from x86's AVX2 on."""
    return cv2.checkHardwareSupport(_OPENCV_AVX2)


def ranges_path(network: Path) -> Path:
    return Path(__file__).with_name("ranges") / f"{network.stem}.npz"


def convolutions(graph: openvino.Model) -> dict[str, openvino.Node]:
    """By a checksum of their weights, since OpenVINO's names for them vary from run to run."""
    layers = [layer for layer in graph.get_ordered_ops() if layer.get_type_name() in _CONVOLUTIONS]
    return {f"{zlib.crc32(constant_of(each).tobytes()):08x}": each for each in layers}


def quantize(graph: openvino.Model, ranges: Mapping[str, Floats]) -> None:
    """`ranges` holds, for each convolution, its input's lows and highs: one each, or a channel."""
    for name, layer in convolutions(graph).items():
        _quantize_weights(layer)
        source = layer.input_value(0)
        if source.get_node().get_type_name() != "FakeQuantize":
            _quantize_input(source, *ranges[name].astype(np.float32))


def _quantize_input(source: openvino.Output, low: Floats, high: Floats) -> None:
    if low.min() < 0:
        # Signed and symmetric, since any other zero point costs a pass of its own.
        high = np.maximum(high, -low)
        low = high * (-128 / 127)
    limits = [_ops.constant(limit.reshape(1, -1, 1, 1)) for limit in (low, high)]
    readers = source.get_target_inputs()
    rounded = _ops.fake_quantize(source, *limits, *limits, levels=256)
    for reader in readers:
        # A skip connection reads the integers too, so that no float copy has to be kept.
        if reader.get_node().get_type_name() in {*_CONVOLUTIONS, "Add"}:
            reader.replace_source_output(rounded.output(0))


def _quantize_weights(layer: openvino.Node) -> None:
    weights = constant_of(layer)
    peaks = np.abs(weights).max(axis=tuple(range(1, weights.ndim)), keepdims=True)
    steps = np.where(peaks > 0, peaks / _CONVOLUTIONS[layer.get_type_name()], 1)
    integers = _ops.constant(np.round(weights / steps).astype(np.int8))
    restored = _ops.multiply(_ops.convert(integers, "f32"), _ops.constant(steps))
    layer.input(1).replace_source_output(restored.output(0))
