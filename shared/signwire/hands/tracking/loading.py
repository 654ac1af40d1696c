"""Turns the downloaded files into networks that take OpenCV's pixels as they are."""

from pathlib import Path

import numpy as np

from signwire.downloads import hand_networks
from signwire.hands.raised_finger import RaisedFingerCheck
from signwire.hands.tracking.int8 import cpu_suits_int8, quantize, ranges_path
from signwire.hands.tracking.networks import LandmarkReader, PalmDetector
from signwire.inference import Network, openvino, read_graph
from signwire.settings import Settings

_ops = openvino.opset13


def load_networks(
    settings: Settings, *, int8: bool | None = None, mend: bool = True
) -> tuple[PalmDetector, LandmarkReader]:
    """Left to itself, it uses int8 where the processor is made for it.

    Without `mend`, a misread middle finger is left as the landmark network gave it.
    """
    int8 = cpu_suits_int8() if int8 is None else int8
    palm, landmarks = (Network(picture_graph(path, int8=int8)) for path in hand_networks(settings))
    return PalmDetector(palm), LandmarkReader(landmarks, RaisedFingerCheck() if mend else None)


def picture_graph(path: Path, *, int8: bool) -> openvino.Model:
    """The file's network, which wants red, green and blue from 0 to 1, made to take BGR bytes."""
    graph = read_graph(path)
    if int8:
        with np.load(ranges_path(path)) as ranges:
            quantize(graph, ranges)
    (floats,) = graph.get_parameters()
    pixels = _ops.parameter(floats.get_shape(), np.uint8)
    rgb = _ops.gather(pixels, [2, 1, 0], axis=3)
    floats.output(0).replace(_ops.multiply(_ops.convert(rgb, "f32"), np.float32(1 / 255)).output(0))
    return openvino.Model(graph.get_results(), [pixels])
