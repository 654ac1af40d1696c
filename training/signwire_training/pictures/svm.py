"""A support vector machine with a Gaussian kernel, on HOG and outline features.

It is solved in the primal, one label against the rest, over a fixed sample of support vectors
(Nyström's method). So it can learn from many more variations than it has to keep.
"""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from signwire.packs.pictures.features import hog_features
from signwire_training.pictures.descent import Optimizer, descend
from signwire_training.pictures.variation import Variations

_DRAWS_A_CROP, _MOST_DRAWS = 20, 40_000
_SUPPORT_VECTORS = 3000
_COMPONENTS = 256  # The features' principal components that are kept.
_GAMMA = 2.0  # Over the mean squared distance between two examples.
_PENALTY = 3e-6  # On the squared weights, against the mean loss.
_BATCH, _PASSES = 256, 12
_LOGITS_A_MARGIN = 5.0  # Turns margins into probabilities.


class Svm(nn.Module):
    """Takes its examples, and from them its support vectors, as it is made."""

    def __init__(self, variations: Variations, label_count: int) -> None:
        super().__init__()
        features, self._targets = _examples(variations)
        self.mean = features.mean(dim=0)
        sample = features[: 2 * _SUPPORT_VECTORS] - self.mean
        _, _, axes = torch.svd_lowrank(sample, min(_COMPONENTS, len(sample)), niter=3)
        distance = 2 * (sample @ axes).square().sum(dim=1).mean()
        self.axes = axes * (_GAMMA / (distance + 1e-9)).sqrt()
        self.support = sample[: min(_SUPPORT_VECTORS, len(features) // 4)] @ self.axes
        self._kernels = torch.empty(len(features), len(self.support))
        for start in range(0, len(features), _BATCH):
            self._kernels[start : start + _BATCH] = self._kernel(features[start : start + _BATCH])
        # In this basis the kernel's norm is the plain one, and descent is well conditioned.
        among = self._kernels[: len(self.support)].double()
        root = torch.linalg.cholesky(among + 1e-3 * torch.eye(len(among)))
        self._basis = torch.linalg.solve_triangular(
            root.float(), torch.eye(len(among)), upper=False
        ).T
        self._centre = self._kernels.mean(dim=0)
        for part in torch.split(self._kernels, _BATCH):
            part.copy_((part - self._centre) @ self._basis)
        self._weights = nn.Parameter(torch.zeros(len(among), label_count))
        self._bias = nn.Parameter(torch.full((label_count,), -1.0))

    def forward(self, features: Tensor) -> Tensor:
        margins: Tensor = (self._kernel(features) - self._centre) @ self.coefficients + self._bias
        return _LOGITS_A_MARGIN * margins

    def fit(self, optimizer: Optimizer) -> Iterator[float]:
        signs = 2.0 * nn.functional.one_hot(self._targets, len(self._bias)) - 1

        def loss() -> Tensor:
            chosen = torch.randint(len(signs), (_BATCH,))
            margins = (self._kernels[chosen] @ self._weights + self._bias) * signs[chosen]
            hinge = (1 - margins).relu().square().sum(dim=1).mean()
            return hinge + _PENALTY * self._weights.square().sum()

        optimiser = (
            torch.optim.Adam(self.parameters(), 0.1)
            if optimizer == "adam"
            else torch.optim.SGD(
                [{"params": self._weights, "lr": 8.0}, {"params": self._bias, "lr": 0.1}],
                momentum=0.9,
            )
        )
        steps = max(len(signs) * _PASSES // _BATCH, 240)
        for mean_loss in descend(optimiser, self, loss, steps, "hog-svm"):
            self.coefficients = self._basis @ self._weights.detach()
            yield mean_loss

    def _kernel(self, features: Tensor) -> Tensor:
        points = (features - self.mean) @ self.axes
        lengths = points.square().sum(dim=1, keepdim=True) + self.support.square().sum(dim=1)
        return torch.exp(2 * points @ self.support.T - lengths)


def _examples(variations: Variations) -> tuple[Tensor, Tensor]:
    count = min(len(variations) * _DRAWS_A_CROP, _MOST_DRAWS)
    crops, targets = variations.draw(max(count, 3 * _BATCH))
    progress = tqdm(crops, desc="features", disable=None)
    row = np.dtype((np.float32, len(hog_features(crops[0]))))
    features = np.fromiter(map(hog_features, progress), row, len(crops))
    return torch.from_numpy(features), torch.from_numpy(targets)
