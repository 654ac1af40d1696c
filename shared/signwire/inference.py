"""Runs networks on OpenVINO. The only module that imports it, so its telemetry never loads."""

import sys
from pathlib import Path

from signwire.arrays import Floats
from signwire.errors import SignwireError

# Importing openvino sends a usage event through this module, and does without it if it is absent.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino as openvino  # noqa: E402


class Network:
    """A network on one thread, which costs the least CPU for each call."""

    def __init__(self, path: Path) -> None:
        config = {"INFERENCE_NUM_THREADS": 1, "INFERENCE_PRECISION_HINT": "f32"}
        try:
            compiled = openvino.Core().compile_model(path, "CPU", config)
        except RuntimeError as error:
            raise SignwireError(f"{path} is missing or is not a network") from error
        self._request = compiled.create_infer_request()

    def __call__(self, *inputs: Floats) -> tuple[Floats, ...]:
        outputs: tuple[Floats, ...] = self._request.infer(list(inputs)).to_tuple()
        return outputs
