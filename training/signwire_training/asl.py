"""Trains the `asl` pack: `python -m signwire_training.asl TRAIN_FOLDER -o PACK`."""

import itertools
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import click
import numpy as np
import torch
from tqdm import tqdm

from signwire.hands.tracking import open_tracker
from signwire.packs import manifest
from signwire.packs.features import TAPS, motion_features, shape_features
from signwire.packs.labels import CONTROLS, NOT_LETTERS, REST
from signwire.packs.pack import seal_pack
from signwire.packs.strip import draw_strips
from signwire.settings import Settings
from signwire_training.bank import POINT, SHAPES, STILL_LETTERS, load_bank
from signwire_training.examples import (
    PHASES,
    load_idle,
    performances,
    phase_examples,
    stroke_examples,
)
from signwire_training.joints import to_points
from signwire_training.networks import (
    Batch,
    PhaseNetwork,
    ShapeNetwork,
    export,
    fit,
    stroke_network,
)
from signwire_training.signer import Repertoire
from signwire_training.strokes import MOVING_LETTERS, load_strokes
from signwire_training.teaching.augmentation import normalised
from signwire_training.teaching.memory import HANDS_A_LABEL, Memory
from signwire_training.timeline import Performance
from signwire_training.tracked import rendered, retracked
from signwire_training.variation import View, make_repertoire, with_a_stray_digit

MANIFEST = manifest.Manifest(
    version=manifest.VERSION,
    model="mlp",
    signs=list(STILL_LETTERS),
    controls=list(CONTROLS),
    slots=list(range(len(SHAPES))),
    strokes=[
        manifest.Stroke("j", before=list("iy"), after=list("iyghpq")),
        manifest.Stroke("z", before=list("dglxpq"), after=list("dglxpq")),
    ],
)


def train_shapes(
    repertoire: Repertoire, folder: Path, rng: np.random.Generator, effort: float
) -> ShapeNetwork:
    poses = np.stack([repertoire[label] for label in SHAPES])

    # A hand that is held up still is more often making a letter than a control or nothing.
    shares = np.array([0.15 if label in NOT_LETTERS else 1 for label in SHAPES])

    def batch(size: int = 256) -> Batch:
        targets = rng.choice(len(SHAPES), size, p=shares / shares.sum())
        chosen = poses[targets, rng.integers(poses.shape[1], size=size)]
        strays = poses[rng.integers(len(STILL_LETTERS), size=size), rng.integers(poses.shape[1])]
        points = View.random(size, rng).project(with_a_stray_digit(chosen, strays, rng))
        points += rng.normal(size=points.shape) * rng.uniform(0, 0.025, (size, 1, 1))
        return (torch.from_numpy(shape_features(points)),), torch.from_numpy(targets)

    network = ShapeNetwork(len(SHAPES))
    fit(network, batch, round(3000 * effort), "Handshapes", smoothing=0.003)
    export(network, batch()[0], folder / manifest.SHAPE_NETWORK)
    return network


def train_phases(
    made: Iterator[Performance],
    shape_network: ShapeNetwork,
    folder: Path,
    rng: np.random.Generator,
    effort: float,
) -> None:
    parts = []
    for performance in _some(made, round(24000 * effort)):
        points, in_view, phases = phase_examples(performance, rng)
        if len(phases):
            with torch.no_grad():
                shapes = shape_network(torch.from_numpy(shape_features(points))).softmax(dim=-1)
            parts.append((shapes.numpy(), motion_features(points, in_view), phases))
    columns = [torch.from_numpy(np.concatenate(column)) for column in zip(*parts, strict=True)]
    shapes, motion, targets = columns

    def batch() -> Batch:
        chosen = torch.from_numpy(rng.integers(len(targets), size=512))
        return (shapes[chosen], motion[chosen]), targets[chosen]

    network = PhaseNetwork(len(TAPS), len(SHAPES), motion.shape[-1], len(PHASES))
    fit(network, batch, round(8000 * effort), "Phases", smoothing=0.01)
    export(network, batch()[0], folder / manifest.PHASE_NETWORK)


def train_strokes(
    made: Iterator[Performance], folder: Path, rng: np.random.Generator, effort: float
) -> None:
    parts = []
    for performance in _some(made, round(24000 * effort)):
        points, drawn = stroke_examples(performance, rng)
        parts.append((points.astype(np.float16), drawn))
    points, targets = (np.concatenate(column) for column in zip(*parts, strict=True))

    def batch(size: int = 128) -> Batch:
        chosen = rng.integers(len(targets), size=size)
        camera = np.eye(2) + rng.normal(0, 0.08, (size, 1, 2, 2))
        camera[..., 0] *= rng.choice([-1, 1], (size, 1, 1))
        seen = points[chosen].astype(np.float32).reshape(size, 1, -1, 2) @ camera.astype(np.float32)
        strips = draw_strips(seen.reshape(size, *points.shape[1:]))
        return (torch.from_numpy(strips),), torch.from_numpy(targets[chosen])

    network = stroke_network(len(MOVING_LETTERS) + 1)
    fit(network, batch, round(9000 * effort), "Strokes", smoothing=0)
    export(network, batch()[0], folder / manifest.STROKE_NETWORK)


def remember(repertoire: Repertoire, folder: Path) -> None:
    poses = {label: repertoire[label][:HANDS_A_LABEL] for label in SHAPES}
    # Resting hands are of every kind, and each new pack learns from these what is not a sign.
    poses[REST] = repertoire[REST][: 4 * HANDS_A_LABEL]
    stills = {label: normalised(to_points(each)[:, None]) for label, each in poses.items()}
    Memory(stills).save(folder)


def _some(made: Iterator[Performance], count: int) -> Iterator[Performance]:
    yield from tqdm(itertools.islice(made, count), "Making words", count, disable=None)


@click.command()
@click.argument("train", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("-o", "folder", required=True, type=click.Path(file_okay=False, path_type=Path))
@click.option("--seed", default=0, show_default=True)
@click.option("--effort", default=1.0, type=click.FloatRange(0.002), help="Scales data and steps.")
def main(train: Path, folder: Path, seed: int, effort: float) -> None:
    """Trains the asl pack from the recordings under TRAIN."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # The networks are small, and one thread makes a seed repeatable.
    rng = np.random.default_rng(seed)
    tracker, count = open_tracker(Settings.load(), max_hands=1), round(5000 * effort)
    bank = load_bank(
        train, [*retracked(train, count, tracker, rng), *rendered(count, tracker, rng)]
    )
    repertoire = make_repertoire(bank, [*SHAPES, POINT], rng)
    made = partial(performances, repertoire, load_strokes(train), load_idle(train), rng)
    folder.mkdir(parents=True, exist_ok=True)
    train_phases(made(), train_shapes(repertoire, folder, rng, effort), folder, rng, effort)
    train_strokes(made(doodles=0.25), folder, rng, effort)
    remember(repertoire, folder)
    seal_pack(folder, MANIFEST)


if __name__ == "__main__":
    main()
