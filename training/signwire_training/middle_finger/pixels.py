"""Trains the tracker's raised-finger check.

python -m signwire_training.middle_finger.pixels TRAIN_FOLDER
"""

from pathlib import Path

import click
import cv2
import numpy as np
import torch
from torch import Tensor, nn

from signwire.arrays import Image
from signwire.hands.raised_finger import CROP_PX, NETWORK
from signwire.hands.tracking.fast import FastTracker
from signwire.hands.tracking.loading import load_networks
from signwire.settings import Settings
from signwire_training.middle_finger.crops import (
    LOOSE_PX,
    Example,
    photographed,
    read_photos,
    rendered,
    retouched,
    with_clutter,
)
from signwire_training.networks import Batch, export, fit

_RENDERS, _RETOUCHES, _STEPS = 18_000, 8000, 13_000
_BATCH = (38, 11, 15)  # Renders, retouched photographs and plain ones.


class FingerNetwork(nn.Module):
    """Blind to a crop's brightness and contrast. Once fitted, it averages over a mirror image."""

    def __init__(self) -> None:
        super().__init__()

        def layer(inputs: int, channels: int, size: int, stride: int) -> list[nn.Module]:
            convolution = nn.Conv2d(inputs, channels, size, stride, padding=1, bias=False)
            return [convolution, nn.BatchNorm2d(channels), nn.ReLU()]

        self.layers = nn.Sequential(
            *layer(3, 16, 4, 2),
            *layer(16, 32, 3, 2),
            *layer(32, 32, 3, 1),
            *layer(32, 48, 3, 2),
            *layer(48, 48, 3, 1),
            *layer(48, 64, 3, 2),
            nn.Flatten(),
            *(nn.Dropout(0.2), nn.Linear(64 * (CROP_PX // 16) ** 2, 48), nn.ReLU()),
            nn.Linear(48, 2),
        )

    def forward(self, crops: Tensor) -> Tensor:
        crops = crops - crops.mean(dim=(2, 3), keepdim=True)
        crops = crops / (crops.square().mean(dim=(1, 2, 3), keepdim=True) + 4e-4).sqrt()
        logits: Tensor = self.layers(crops)
        if not self.training:
            logits = (logits + self.layers(crops.flip(3))) / 2
        return logits


def train_check(
    groups: list[list[Example]], steps: int, path: Path, rng: np.random.Generator
) -> None:
    def batch() -> Batch:
        chosen = [
            group[index]
            for group, count in zip(groups, _BATCH, strict=True)
            for index in rng.integers(len(group), size=count)
        ]
        crops = torch.from_numpy(np.array([_varied(crop, rng) for crop, _ in chosen]))
        return (crops.permute(0, 3, 1, 2) / 255,), torch.tensor([int(rude) for _, rude in chosen])

    network = FingerNetwork()
    for weights in network.parameters():
        if weights.dim() == 4:  # Channels last, like the crops, trains a quarter faster.
            weights.data = weights.data.contiguous(memory_format=torch.channels_last)
    fit(network, batch, steps, "Raised finger", smoothing=0.002)
    export(network, batch()[0], path)


def _varied(loose: Image, rng: np.random.Generator) -> Image:
    """As another camera might see it, and framed a little differently."""
    warp = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 5), np.exp(rng.normal(0, 0.09)))
    warp[0] *= rng.choice([-1, 1]) * np.exp(rng.normal(0, 0.08))
    warp[:, 2] = CROP_PX / 2 + rng.normal(0, 2, 2) - warp[:, :2].sum(axis=1) * LOOSE_PX / 2
    crop = cv2.warpAffine(loose, warp, (CROP_PX, CROP_PX), borderMode=cv2.BORDER_REPLICATE)
    if rng.random() < 0.4:
        crop = cv2.GaussianBlur(crop, (5, 5), rng.uniform(0.3, 1.4), sigmaY=rng.uniform(0.3, 1.4))
    colour = rng.uniform(0, 1.4)
    mix = (colour * np.eye(3) + (1 - colour) / 3) * rng.normal(1, 0.1, (3, 1))
    tones = 255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.35))
    crop = cv2.LUT(cv2.transform(crop, mix * rng.uniform(0.6, 1.3)), tones.astype(np.uint8))
    grain = rng.integers(0, rng.integers(1, 16), crop.shape, np.uint8)
    return np.asarray(cv2.add(crop, grain), np.uint8)


@click.command()
@click.argument("train", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("-o", "output", type=Path, default=NETWORK, help="The file to write.")
@click.option("--effort", default=1.0, type=click.FloatRange(0.002), help="Scales data and steps.")
def main(train: Path, output: Path, effort: float) -> None:
    """Trains the raised-finger check from the pictures under TRAIN."""
    torch.manual_seed(0)
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    rng = np.random.default_rng(0)
    detect, read = load_networks(Settings.load(), mend=False)
    paths = sorted(train.glob("*/images/*/*/*"))[:: max(1, round(0.5 / effort))]
    photos = list(read_photos(paths, FastTracker(detect, read, max_hands=1)))
    photos = list(with_clutter(photos, rng))
    groups = [
        list(rendered(photos, read, round(_RENDERS * effort), rng)),
        list(retouched(photos, round(_RETOUCHES * effort), rng)),
        list(photographed(photos)),
    ]
    train_check(groups, round(_STEPS * effort), output, rng)


if __name__ == "__main__":
    main()
