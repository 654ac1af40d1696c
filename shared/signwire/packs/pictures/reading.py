"""Reads grey crops with a pack's picture model."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from signwire.arrays import Floats
from signwire.errors import SignwireError
from signwire.inference import Network, openvino, read_graph
from signwire.packs.pictures.crops import CROP_PX, Grey, resized
from signwire.packs.pictures.features import HOG_PX, contrast_channels, hog_features

PictureModel = Literal["cnn", "hog-svm"]
LEAST_PX = 28
FEATURES = {"cnn": contrast_channels, "hog-svm": hog_features}


def model_path(folder: Path, model: PictureModel) -> Path:
    return folder / f"{model}.onnx"


def read_crops(
    network: Callable[[Floats], Floats], model: PictureModel, size: int, crops: Sequence[Grey]
) -> Floats:
    """Each crop is read as it is and mirrored, so that either hand gives the same answer."""
    answers = [network(_both_hands(model, size, crop)).mean(axis=0) for crop in crops]
    return np.array(answers, np.float32)


def _both_hands(model: PictureModel, size: int, crop: Grey) -> Floats:
    return np.stack([FEATURES[model](resized(side, size, size)) for side in (crop, crop[:, ::-1])])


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
            blank = _both_hands(model, self.size, np.zeros((CROP_PX, CROP_PX), np.uint8))
            # Shapes are checked here, since OpenVINO can crash some time after a call that fails.
            if not graph.input().get_partial_shape().compatible(openvino.PartialShape(blank.shape)):
                raise problem
            graph.reshape(list(blank.shape))
            self._network = Network(graph)
        except (RuntimeError, IndexError) as error:
            raise problem from error
        trial = self._network(blank)[0]
        if trial.ndim != 2 or not np.allclose(trial.sum(axis=1), 1, atol=1e-3):
            raise problem
        self.label_count: int = trial.shape[1]

    def __call__(self, crops: Sequence[Grey]) -> Floats:
        answers = read_crops(lambda both: self._network(both)[0], self._model, self.size, crops)
        return answers.reshape(len(crops), self.label_count)
