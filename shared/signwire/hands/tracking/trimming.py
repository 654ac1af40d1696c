"""Takes work out of MediaPipe's networks. What they give for a picture stays the same."""

import numpy as np

from signwire.arrays import Floats
from signwire.inference import openvino

_ops = openvino.opset13
# Channels are computed in blocks of this many, so a part of a block costs as much as a whole one.
_BLOCK = 16
_LEAST_WEIGHT = 1e-6
_GUESSES_RANK = 3  # Of the palm network's outputs: (1, guesses, numbers).


def constant_of(layer: openvino.Node) -> Floats:
    """A convolution's weights, or an addition's bias."""
    source = layer.input_value(1)
    tensor = openvino.Tensor(source.get_element_type(), source.get_shape())
    openvino.Model([source], []).evaluate([tensor], [])
    return np.array(tensor.data)


def drop_dead_channels(graph: openvino.Model) -> None:
    """Training left over half of the landmark network's last channels with no weights at all.

    Each of its blocks widens, filters every channel apart, and narrows again. A channel whose
    filter is zero gives a constant, which the narrowing layer's bias can add in its place.
    """
    for filtering in graph.get_ordered_ops():
        if filtering.get_type_name() != "GroupConvolution":
            continue
        strengths = np.abs(constant_of(filtering)).sum(axis=(1, 2, 3, 4))
        count = np.count_nonzero(strengths < _LEAST_WEIGHT) // _BLOCK * _BLOCK
        if not count:
            continue
        clamp = _reader(_reader(filtering))
        if (narrowing := _reader(clamp)).get_type_name() != "Convolution":
            continue
        dead, live = map(np.sort, np.split(np.argsort(strengths, kind="stable"), [count]))
        limits = clamp.get_attributes()
        levels = constant_of(_reader(filtering))[0, dead, 0, 0].clip(limits["min"], limits["max"])
        added = constant_of(narrowing)[:, dead, 0, 0] @ levels
        _set_constant(_reader(narrowing), constant_of(_reader(narrowing)) + added[:, None, None])
        _set_constant(narrowing, constant_of(narrowing)[:, live])
        for layer in _source(_source(_source(filtering))), filtering:
            _set_constant(layer, constant_of(layer)[live])
            _set_constant(_reader(layer), constant_of(_reader(layer))[:, live])
    graph.validate_nodes_and_infer_types()


def resize(graph: openvino.Model, size_px: int) -> None:
    """The palm network is all convolutions, so it can read a smaller square for less."""
    for layer in graph.get_ordered_ops():
        if layer.get_type_name() == "Interpolate":
            twice, axes = np.array([2, 2], np.float32), np.array([2, 3])
            scaled = _ops.interpolate(
                layer.input_value(0), twice, "linear_onnx", "scales", axes=axes
            )
            layer.output(0).replace(scaled.output(0))
        elif layer.get_type_name() == "Reshape" and len(layer.output(0).shape) == _GUESSES_RANK:
            _set_constant(layer, np.array([1, -1, layer.output(0).shape[-1]]))
    graph.reshape([1, size_px, size_px, 3])


def _source(layer: openvino.Node) -> openvino.Node:
    return layer.input_value(0).get_node()


def _reader(layer: openvino.Node) -> openvino.Node:
    (reader,) = layer.output(0).get_target_inputs()
    return reader.get_node()


def _set_constant(layer: openvino.Node, values: Floats) -> None:
    layer.input(1).replace_source_output(_ops.constant(np.ascontiguousarray(values)).output(0))
