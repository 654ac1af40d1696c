"""Runs networks on OpenVINO. The only module that imports it, so its telemetry never loads."""

import sys
from pathlib import Path

from signwire.arrays import Floats, Image
from signwire.errors import SignwireError

# Importing openvino sends a usage event through this module, and does without it if it is absent.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino as openvino  # noqa: E402

_CORE = openvino.Core()
_CONFIG = {
    "INFERENCE_NUM_THREADS": 1,
    "INFERENCE_PRECISION_HINT": "f32",
    # Pinned, every process would choose the same core.
    "ENABLE_CPU_PINNING": False,
}


def read_graph(path: Path) -> openvino.Model:
    """A network that can be edited before it is run."""
    try:
        return _CORE.read_model(path)
    except RuntimeError as error:
        raise SignwireError(f"{path} is missing or is not a network") from error


class Network:
    """A network on one thread, which costs the least CPU for each call."""

    def __init__(self, source: Path | openvino.Model) -> None:
        graph = read_graph(source) if isinstance(source, Path) else source
        self._request = _CORE.compile_model(graph, "CPU", _CONFIG).create_infer_request()

    def __call__(self, *inputs: Floats | Image) -> tuple[Floats, ...]:
        outputs: tuple[Floats, ...] = self._request.infer(list(inputs)).to_tuple()
        return outputs
