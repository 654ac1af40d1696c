"""From labelled crops to a model file."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import ArrayLike
from tqdm import tqdm

from signwire.arrays import Floats, Integers
from signwire.errors import SignwireError
from signwire.packs.pictures.crops import CROP_PX, Grey, resized
from signwire.packs.pictures.features import HOG_PX
from signwire.packs.pictures.reading import FEATURES, LEAST_PX, PictureModel, model_path, read_crops
from signwire_training.networks import export
from signwire_training.pictures.cnn import Cnn
from signwire_training.pictures.descent import Optimizer
from signwire_training.pictures.doubles import can_render, double
from signwire_training.pictures.svm import Svm
from signwire_training.pictures.variation import Variations, chances

DEFAULT_PX = 64
Predict = Callable[[Sequence[Grey]], Floats]
_DOUBLES_A_CROP, _MOST_DOUBLES = 2, 4000
_DOUBLES_A_PICTURE = 1.0  # How often a double is drawn, for each time that a real crop is.
_SVM_STRENGTH = 0.8  # HOG's cells are fixed, so it gains less from hands that are far out of place.


def train_pictures(
    model: PictureModel,
    crops: Sequence[Grey],
    targets: ArrayLike,
    groups: ArrayLike,
    label_count: int,
    folder: Path,
    *,
    landmarks: Sequence[Sequence[Floats]] = (),
    size: int = DEFAULT_PX,
    optimizer: Optimizer = "adam",
    seed: int = 0,
    effort: float = 1,
    on_epoch: Callable[[float, Predict], None] | None = None,
) -> None:
    """Writes the model into `folder`.

    Each crop has a target, which is its label's index, and a group, which names its signer or
    source. `landmarks` are the (21, 3) hands that each crop shows, or none where none was found.
    Give them if you can: rendered doubles of them make either model much better on strangers.
    `size` is the side of the cnn's input, and `effort` scales the length of its training.
    `on_epoch` is given each epoch's mean loss and the model as it then stands.
    """
    if not LEAST_PX <= size <= CROP_PX:
        raise SignwireError(f"The size must be from {LEAST_PX} to {CROP_PX} pixels, not {size}")
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    targets = np.asarray(targets, np.int64)
    weights = chances(targets, np.asarray(groups))
    doubles, originals = _doubles(landmarks, weights, effort, rng)
    weights = np.append(weights, np.full(len(doubles), _DOUBLES_A_PICTURE / max(len(doubles), 1)))
    vary = partial(
        Variations, [*crops, *doubles], np.append(targets, targets[originals]), weights, rng=rng
    )
    network: Cnn | Svm
    if model == "cnn":
        network = Cnn(size, label_count)
        epochs = network.fit(vary(size), optimizer, effort)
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


def _doubles(
    landmarks: Sequence[Sequence[Floats]], weights: Floats, effort: float, rng: np.random.Generator
) -> tuple[list[Grey], Integers]:
    """Rendered crops, and the index of the real one that each stands for."""
    known = np.flatnonzero([can_render(hands) for hands in landmarks])
    if not len(known):
        return [], known
    count = round(min(len(known) * _DOUBLES_A_CROP, _MOST_DOUBLES) * effort)
    originals = rng.choice(known, count, p=weights[known] / weights[known].sum())
    progress = tqdm(originals, desc="rendering", disable=None)
    return [double(landmarks[index], rng) for index in progress], originals
