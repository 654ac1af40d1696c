"""Runs networks on OpenVINO. The only module that imports it, so its telemetry never loads."""

import sys
from pathlib import Path

from signwire.arrays import Floats, Image
from signwire.errors import SignwireError

# Importing openvino sends a usage event through this module, and does without it if it is absent.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino as openvino  # noqa: E402

_CORE = openvino.Core()
_READERS = openvino.frontend.FrontEndManager()
_CONFIG = {
    "INFERENCE_NUM_THREADS": 1,
    "INFERENCE_PRECISION_HINT": "f32",
    # Pinned, every process would choose the same core.
    "ENABLE_CPU_PINNING": False,
}


def read_graph(path: Path) -> openvino.Model:
    """An `.onnx` or `.tflite` network, in a form that can be edited before it is run."""
    problem = SignwireError(f"{path} is missing or is not a network")
    try:
        # Left to guess the format, OpenVINO tries each reader, and some complain on stderr.
        reader = _READERS.load_by_framework(path.suffix.removeprefix("."))
        graph = reader.convert(reader.load(str(path)))
    except Exception as error:  # The readers' errors share no narrower base.
        raise problem from error
    if not graph.outputs:
        raise problem
    return graph


class Network:
    """A network on one thread, which costs the least CPU for each call."""

    def __init__(self, source: Path | openvino.Model) -> None:
        graph = read_graph(source) if isinstance(source, Path) else source
        self._request = _CORE.compile_model(graph, "CPU", _CONFIG).create_infer_request()

    def __call__(self, *inputs: Floats | Image) -> tuple[Floats, ...]:
        outputs: tuple[Floats, ...] = self._request.infer(list(inputs)).to_tuple()
        return outputs
