"""Runs networks on OpenVINO. The only module that imports it, so its telemetry never loads."""

import hashlib
import sys
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from signwire.arrays import Floats, Image
from signwire.errors import SignwireError

# Importing openvino sends a usage event through this module, and does without it if it is absent.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
# It does without its model converter too, which is half of the time that the import takes.
sys.modules["openvino.tools.ovc"] = None  # type: ignore[assignment]

import openvino as openvino  # noqa: E402

_CORE = openvino.Core()
_READERS = openvino.frontend.FrontEndManager()
_CONFIG = {
    "INFERENCE_NUM_THREADS": 1,
    "INFERENCE_PRECISION_HINT": "f32",
    # Pinned, every process would choose the same core.
    "ENABLE_CPU_PINNING": False,
}
_PROCESSOR_PROPERTIES = "FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES"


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
    """A network on one thread, which costs the least CPU for each call.

    One whose shapes are fixed is the cheapest. Otherwise each change of shape is planned anew.
    """

    def __init__(self, source: Path | openvino.Model | openvino.CompiledModel) -> None:
        if isinstance(source, Path):
            source = read_graph(source)
        if isinstance(source, openvino.Model):
            source = _CORE.compile_model(source, "CPU", _CONFIG)
        self._request = source.create_infer_request()
        # Filling the request's own buffers spares the checks that `infer` makes on its arguments.
        self._buffers = [tensor.data for tensor in self._request.input_tensors]

    def __call__(self, *inputs: Floats | Image) -> tuple[Floats, ...]:
        for place, given in enumerate(inputs):
            if self._buffers[place].shape != given.shape:
                tensor = openvino.Tensor(np.empty(given.shape, self._buffers[place].dtype))
                self._request.set_input_tensor(place, tensor)
                self._buffers[place] = tensor.data
            self._buffers[place][...] = given
        outputs: tuple[Floats, ...] = self._request.infer().to_tuple()
        return outputs


def cached_network(
    path: Path, make_graph: Callable[[], openvino.Model], sources: Iterable[Path]
) -> Network:
    """Compiles the graph once and keeps it at `path`, if it can. `sources` are what it is made of.

    The file opens with one digest of the sources, the machine and the rest of itself. So one that
    is stale, foreign or damaged is made anew.
    """
    machine = [_CORE.get_property("CPU", name) for name in _PROCESSOR_PROPERTIES]
    digest = hashlib.sha256(repr([openvino.get_version(), _CONFIG, machine]).encode())
    for source in sources:
        digest.update(source.read_bytes())

    def seal(compiled: bytes) -> bytes:
        whole = digest.copy()
        whole.update(compiled)
        return whole.digest()

    with suppress(OSError), path.open("rb") as file:
        if file.read(digest.digest_size) == seal(blob := file.read()):
            return Network(_CORE.import_model(blob, "CPU", _CONFIG))
    compiled = _CORE.compile_model(make_graph(), "CPU", _CONFIG)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="partial-", dir=path.parent) as folder:
            blob, partial = compiled.export_model().getvalue(), Path(folder, path.name)
            partial.write_bytes(seal(blob) + blob)
            partial.replace(path)
    return Network(compiled)
