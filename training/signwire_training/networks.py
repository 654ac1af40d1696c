"""The three networks of a pack, how they are fitted, and how they are saved."""

import warnings
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn
from tqdm import trange

from signwire.arrays import Floats
from signwire.packs.features import JUDGED, MIRROR
from signwire.packs.strip import PANEL_PX

Batch = tuple[tuple[Tensor, ...], Tensor]


class ShapeNetwork(nn.Module):
    """The landmark MLP. Once fitted, it averages over a hand and its mirror image."""

    def __init__(self, outputs: int, mirror: Floats = MIRROR) -> None:
        super().__init__()
        self.mirror = torch.from_numpy(mirror)
        self.layers = nn.Sequential(
            *(nn.Linear(len(mirror), 256), nn.SiLU(), nn.Dropout(0.1)),
            *(nn.Linear(256, 128), nn.SiLU()),
            nn.Linear(128, outputs),
        )

    def forward(self, features: Tensor) -> Tensor:
        logits: Tensor = self.layers(features)
        if not self.training:
            logits = (logits + self.layers(features * self.mirror)) / 2
        return logits


class PhaseNetwork(nn.Module):
    """Says whether a moment is a held sign, a move between two, a doubling, or rest."""

    def __init__(self, taps: int, shapes: int, motions: int, outputs: int) -> None:
        super().__init__()
        self.shape = nn.Linear(shapes, 16)
        self.layers = nn.Sequential(
            *(nn.Linear(taps * (16 + motions + 1), 192), nn.SiLU(), nn.Dropout(0.1)),
            *(nn.Linear(192, 96), nn.SiLU()),
            nn.Linear(96, outputs),
        )

    def forward(self, shapes: Tensor, motion: Tensor) -> Tensor:
        roots = shapes.sqrt()
        alike = (roots * roots[:, JUDGED : JUDGED + 1]).sum(dim=2, keepdim=True)
        logits: Tensor = self.layers(torch.cat([self.shape(roots), motion, alike], 2).flatten(1))
        return logits


def stroke_network(outputs: int) -> nn.Module:
    """The rolling CNN, which reads a strip of three panels."""

    def halving(inputs: int, channels: int) -> list[nn.Module]:
        convolution = nn.Conv2d(inputs, channels, 4, stride=2, padding=1, bias=False)
        return [convolution, nn.BatchNorm2d(channels), nn.ReLU()]

    return nn.Sequential(
        *halving(4, 24),
        *halving(24, 40),
        *halving(40, 48),
        nn.Flatten(),
        *(nn.Dropout(0.1), nn.Linear(48 * 3 * (PANEL_PX // 8) ** 2, 64), nn.ReLU()),
        nn.Linear(64, outputs),
    )


def fit(
    network: nn.Module, batch: Callable[[], Batch], steps: int, name: str, smoothing: float
) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps)
    network.train()
    for _ in (progress := trange(steps, desc=name, disable=None)):
        inputs, targets = batch()
        loss = nn.functional.cross_entropy(network(*inputs), targets, label_smoothing=smoothing)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
        progress.set_postfix(loss=f"{loss.item():.2f}", refresh=False)
    network.eval()


class _Probabilities(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> Tensor:
        return torch.softmax(self.network(*inputs), dim=-1)


def export(network: nn.Module, inputs: tuple[Tensor, ...], path: Path) -> None:
    """Saves it as ONNX that takes any batch size and gives probabilities."""
    names = [f"input{index}" for index in range(len(inputs))]
    with warnings.catch_warnings(category=DeprecationWarning, action="ignore"):
        # The newer exporter writes the paths of source files into the model.
        torch.onnx.export(
            _Probabilities(network).eval(),
            inputs,
            path,
            input_names=names,
            dynamic_axes={name: {0: "batch"} for name in names},
            dynamo=False,
        )
