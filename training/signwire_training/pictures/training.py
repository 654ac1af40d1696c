"""From labelled crops to a model file."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import ArrayLike

from signwire.arrays import Floats
from signwire.errors import SignwireError
from signwire.packs.pictures.crops import CROP_PX, Grey, resized
from signwire.packs.pictures.features import HOG_PX
from signwire.packs.pictures.reading import FEATURES, LEAST_PX, PictureModel, model_path, read_crops
from signwire_training.networks import export
from signwire_training.pictures.cnn import Cnn
from signwire_training.pictures.descent import Optimizer
from signwire_training.pictures.svm import Svm
from signwire_training.pictures.variation import Variations

DEFAULT_PX = 64
Predict = Callable[[Sequence[Grey]], Floats]
_SVM_STRENGTH = 0.7  # HOG's cells are fixed, so it gains less from hands that are far out of place.


def train_pictures(
    model: PictureModel,
    crops: Sequence[Grey],
    targets: ArrayLike,
    groups: ArrayLike,
    label_count: int,
    folder: Path,
    *,
    size: int = DEFAULT_PX,
    optimizer: Optimizer = "adam",
    seed: int = 0,
    on_epoch: Callable[[float, Predict], None] | None = None,
) -> None:
    """Writes the model into `folder`.

    Each crop has a target, which is its label's index, and a group, which names its signer or
    source. `size` is the side of the cnn's input. `on_epoch` is given each epoch's mean loss and
    the model as it then stands.
    """
    if not LEAST_PX <= size <= CROP_PX:
        raise SignwireError(f"The size must be from {LEAST_PX} to {CROP_PX} pixels, not {size}")
    torch.manual_seed(seed)
    vary = partial(
        Variations,
        crops,
        np.asarray(targets, np.int64),
        np.asarray(groups),
        rng=np.random.default_rng(seed),
    )
    network: Cnn | Svm
    if model == "cnn":
        network = Cnn(size, label_count)
        epochs = network.fit(vary(size), optimizer)
    else:
        size = HOG_PX
        network = Svm(vary(size, strength=_SVM_STRENGTH), label_count)
        epochs = network.fit(optimizer)

    def probabilities(inputs: Floats) -> Floats:
        with torch.no_grad():
            return torch.softmax(network(torch.from_numpy(inputs)), dim=1).numpy()

    for loss in epochs:
        if on_epoch:
            on_epoch(loss, partial(read_crops, probabilities, model, size))
    example = torch.from_numpy(FEATURES[model](resized(crops[0], size, size)))[None]
    export(network, (example,), model_path(folder, model))
