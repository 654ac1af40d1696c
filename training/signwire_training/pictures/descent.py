"""Gradient descent for both picture models, with pauses in which the caller can measure."""

from collections.abc import Callable, Iterator
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

Optimizer = Literal["adam", "sgd"]
EPOCHS = 12


def descend(
    optimiser: torch.optim.Optimizer,
    network: nn.Module,
    loss: Callable[[], Tensor],
    steps: int,
    name: str,
) -> Iterator[float]:
    """Yields each epoch's mean loss, with the network ready to be read."""
    each = -(-steps // EPOCHS)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        [group["lr"] for group in optimiser.param_groups],
        total_steps=each * EPOCHS,
        pct_start=0.15,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    with tqdm(total=each * EPOCHS, desc=name, disable=None) as progress:
        for _ in range(EPOCHS):
            network.train()
            losses = []
            for _ in range(each):
                optimiser.zero_grad()
                torch.autograd.backward(value := loss())
                optimiser.step()
                schedule.step()
                losses.append(value.item())
                progress.set_postfix(loss=f"{losses[-1]:.2f}", refresh=False)
                progress.update()
            network.eval()
            yield float(np.mean(losses))
