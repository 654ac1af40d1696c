from pathlib import Path

import click
import numpy as np
import torch

from signwire.hands.geometry import MIDDLE_KNUCKLE, WRIST, palm_length
from signwire.hands.middle_finger import GESTURE_MIRROR, NETWORK, gesture_features
from signwire.hands.tracking import open_tracker
from signwire.settings import Settings
from signwire_training.joints import turns
from signwire_training.middle_finger.examples import Group, make_groups
from signwire_training.networks import Batch, ShapeNetwork, export, fit

_BATCH = 256


def train_detector(groups: list[Group], steps: int, path: Path, rng: np.random.Generator) -> None:
    points = np.concatenate([group.hands for group in groups])
    has_depth = np.isfinite(points[:, WRIST, 2])
    points = np.nan_to_num(points - points[:, :1]) / (palm_length(points)[:, None, None] + 1e-6)
    sizes = [len(group.hands) for group in groups]
    targets = np.repeat([int(group.rude) for group in groups], sizes)
    rolls = np.repeat([group.rolls for group in groups], sizes)
    shares = (
        np.repeat([group.share for group in groups], sizes) / np.repeat(sizes, sizes)
    ).cumsum()

    def batch() -> Batch:
        chosen = shares.searchsorted(rng.uniform(0, shares[-1], _BATCH))
        camera = np.eye(3) + rng.normal(0, [[0.06], [0.06], [0.15]], (_BATCH, 3, 3))
        camera[..., 0] *= rng.choice([-1, 1], (_BATCH, 1))
        roll = rng.normal(0, np.where(rolls[chosen] & (rng.random(_BATCH) < 0.25), 3, 0.2))
        seen = points[chosen] @ camera @ turns(np.outer(roll, [0, 0, 1]))
        seen += rng.normal(size=seen.shape) * rng.uniform(0, 0.035, (_BATCH, 1, 1))
        # A wrist that is hidden or far from the lens is often placed too near the knuckles.
        nearer = rng.uniform(0, 0.6, (_BATCH, 1)) * (rng.random((_BATCH, 1)) < 0.2)
        seen[:, WRIST] += nearer * seen[:, MIDDLE_KNUCKLE] + rng.normal(0, 0.06, (_BATCH, 3))
        keeps_depth = has_depth[chosen] & (rng.random(_BATCH) < 0.75)
        seen[..., 2] *= (rng.uniform(0.6, 1.4, _BATCH) * keeps_depth)[:, None]
        return (torch.from_numpy(gesture_features(seen)),), torch.from_numpy(targets[chosen])

    network = ShapeNetwork(2, GESTURE_MIRROR)
    fit(network, batch, steps, "Middle finger", smoothing=0.002)
    export(network, batch()[0], path)


@click.command()
@click.argument("train", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("-o", "output", type=Path, default=NETWORK, help="The file to write.")
@click.option("--effort", default=1.0, type=click.FloatRange(0.002), help="Scales data and steps.")
def main(train: Path, output: Path, effort: float) -> None:
    """Trains the middle-finger detector from the recordings under TRAIN."""
    torch.manual_seed(0)
    torch.set_num_threads(1)
    rng = np.random.default_rng(0)
    tracker = open_tracker(Settings.load(), max_hands=1)
    groups = make_groups(train, round(4000 * effort), tracker, rng)
    train_detector(groups, round(5000 * effort), output, rng)


if __name__ == "__main__":
    main()
