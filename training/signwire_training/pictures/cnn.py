"""The compact network that reads grey crops."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from signwire.packs.pictures.features import CHANNELS, contrast_channels
from signwire_training.pictures.descent import Optimizer, descend
from signwire_training.pictures.variation import Variations

_STEM_PX = 32  # The first layer strides down to about this, so that each size costs much the same.
_BATCH = 32
_DRAWS_A_CROP = 60
# Larger crops take longer to vary, so they get fewer steps in the same three or four minutes.
_LEAST_STEPS, _SIZES_PX, _MOST_STEPS = 120, (64, 128), (7000, 4500)
# Twice as fast where the processor has it, and many times slower where it does not.
_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()


def _layer(inputs: int, outputs: int, stride: int = 1, pool: bool = False) -> list[nn.Module]:
    return [
        nn.Conv2d(inputs, outputs, 2 * stride + 1, stride, stride, bias=False),
        *([nn.MaxPool2d(2, ceil_mode=True)] if pool else []),
        nn.BatchNorm2d(outputs),
        nn.LeakyReLU(0.1, inplace=True),
    ]


class Cnn(nn.Module):
    def __init__(self, size: int, label_count: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            *_layer(CHANNELS, 32, stride=(size + _STEM_PX // 2) // _STEM_PX, pool=True),
            *_layer(32, 48),
            *_layer(48, 64, pool=True),
            *_layer(64, 96),
            *_layer(96, 128, pool=True),
            *_layer(128, 160),
            *(nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Dropout(0.1)),
            nn.Linear(160, label_count),
        )

    def forward(self, channels: Tensor) -> Tensor:
        logits: Tensor = self.layers(channels)
        return logits

    def fit(
        self, variations: Variations, optimizer: Optimizer, effort: float = 1
    ) -> Iterator[float]:
        def loss() -> Tensor:
            crops, targets = variations.draw(_BATCH)
            inputs = torch.from_numpy(np.stack([contrast_channels(crop) for crop in crops]))
            with torch.autocast("cpu", enabled=_BFLOAT16):
                logits = self(inputs.contiguous(memory_format=torch.channels_last))
            return nn.functional.cross_entropy(
                logits.float(), torch.from_numpy(targets), label_smoothing=0.05
            )

        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        optimiser = (
            torch.optim.AdamW(self.parameters(), 4e-3, weight_decay=0.1, fused=True)
            if optimizer == "adam"
            else torch.optim.SGD(self.parameters(), 0.1, 0.9, weight_decay=5e-4, nesterov=True)
        )
        most = np.interp(variations.size, _SIZES_PX, _MOST_STEPS)
        steps = int(np.clip(len(variations) * _DRAWS_A_CROP / _BATCH, _LEAST_STEPS, most) * effort)
        return descend(optimiser, self, loss, steps, "cnn")
