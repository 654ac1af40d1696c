"""Turns the downloaded files into networks that take OpenCV's pixels as they are."""

from functools import partial
from pathlib import Path

import numpy as np

from signwire.downloads import hand_networks
from signwire.hands.raised_finger import RaisedFingerCheck
from signwire.hands.tracking.int8 import cpu_suits_int8, quantize, ranges_path
from signwire.hands.tracking.networks import (
    PALM_SIZE_PX,
    WINDOW_SIZE_PX,
    LandmarkReader,
    PalmDetector,
)
from signwire.hands.tracking.trimming import drop_dead_channels, resize
from signwire.inference import Network, cached_network, openvino, read_graph
from signwire.settings import Settings

_ops = openvino.opset13
# The landmark network has a fourth, the landmarks in metres.
_USED_OUTPUTS = 3
# The code that edits the graphs. A change to it outdates what was compiled.
_RECIPE = [Path(__file__).with_stem(module) for module in ("loading", "trimming", "int8")]


def load_networks(
    settings: Settings, *, int8: bool | None = None, mend: bool = True
) -> tuple[PalmDetector, LandmarkReader]:
    """Left to itself, it uses int8 where the processor is made for it.

    Without `mend`, a misread middle finger is left as the landmark network gave it.
    """
    int8 = cpu_suits_int8() if int8 is None else int8
    paths = hand_networks(settings)

    def network(path: Path, size_px: int | None = None) -> Network:
        name = f"{path.stem}{size_px or ''}-{'int8' if int8 else 'f32'}.blob"
        return cached_network(
            settings.cache / "compiled" / name,
            partial(picture_graph, path, int8=int8, size_px=size_px),
            [path, ranges_path(path), *_RECIPE],
        )

    palms = {size: network(paths.palm, size) for size in (PALM_SIZE_PX, WINDOW_SIZE_PX)}
    check = RaisedFingerCheck() if mend else None
    return PalmDetector(palms), LandmarkReader(network(paths.landmarks), check)


def picture_graph(path: Path, *, int8: bool, size_px: int | None = None) -> openvino.Model:
    """The file's network, which wants red, green and blue from 0 to 1, made to take BGR bytes."""
    graph = read_graph(path)
    drop_dead_channels(graph)
    if size_px:
        resize(graph, size_px)
    if int8:
        with np.load(ranges_path(path)) as ranges:
            quantize(graph, ranges)
    (floats,) = graph.get_parameters()
    pixels = _ops.parameter(floats.get_shape(), np.uint8)
    rgb = _ops.gather(pixels, [2, 1, 0], axis=3)
    floats.output(0).replace(_ops.multiply(_ops.convert(rgb, "f32"), np.float32(1 / 255)).output(0))
    return openvino.Model(graph.get_results()[:_USED_OUTPUTS], [pixels])
