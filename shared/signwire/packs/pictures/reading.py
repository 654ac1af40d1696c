"""Reads grey crops with a pack's picture model."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from signwire.arrays import Floats
from signwire.errors import SignwireError
from signwire.inference import Network, read_graph
from signwire.packs.pictures.crops import CROP_PX, Grey, resized
from signwire.packs.pictures.features import HOG_PX, contrast_channels, hog_features

PictureModel = Literal["cnn", "hog-svm"]
LEAST_PX = 28
FEATURES = {"cnn": contrast_channels, "hog-svm": hog_features}
_CROPS_A_CALL = 32  # Bounds the memory that a long list takes.


def model_path(folder: Path, model: PictureModel) -> Path:
    return folder / f"{model}.onnx"


def read_crops(
    network: Callable[[Floats], Floats], model: PictureModel, size: int, crops: Sequence[Grey]
) -> Floats:
    """Each crop is read as it is and mirrored, so that either hand gives the same answer."""
    answers = []
    for start in range(0, len(crops), _CROPS_A_CALL):
        both = [
            side for crop in crops[start : start + _CROPS_A_CALL] for side in (crop, crop[:, ::-1])
        ]
        inputs = np.stack([FEATURES[model](resized(side, size, size)) for side in both])
        probabilities = network(inputs)
        answers.append((probabilities[::2] + probabilities[1::2]) / 2)
    return np.concatenate(answers)


class PictureReader:
    """Called on n crops, it gives (n, `label_count`) probabilities."""

    def __init__(self, folder: Path, model: PictureModel) -> None:
        path = model_path(folder, model)
        graph = read_graph(path)
        problem = SignwireError(f"{path} is damaged or is not a {model} model")
        self._model = model
        try:
            self.size: int = (
                graph.input().get_partial_shape()[3].get_length() if model == "cnn" else HOG_PX
            )
            if not LEAST_PX <= self.size <= CROP_PX:
                raise problem
            self._network = Network(graph)
            trial = self([np.zeros((CROP_PX, CROP_PX), np.uint8)])
        except (RuntimeError, IndexError, ValueError) as error:
            raise problem from error
        if trial.ndim != 2 or not np.isclose(trial.sum(), 1, atol=1e-3):
            raise problem
        self.label_count: int = trial.shape[1]

    def __call__(self, crops: Sequence[Grey]) -> Floats:
        if not len(crops):
            return np.zeros((0, self.label_count), np.float32)
        return read_crops(lambda inputs: self._network(inputs)[0], self._model, self.size, crops)
