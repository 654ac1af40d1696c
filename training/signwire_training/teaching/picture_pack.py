"""Fills a folder with the model of a picture pack."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from signwire.arrays import Floats, Image
from signwire.packs.cropping import signing_hands
from signwire.packs.labels import CONTROLS
from signwire.packs.manifest import VERSION, Manifest
from signwire.packs.pictures.reading import PictureModel, PictureReader
from signwire_training.datasets.examples import Example, present
from signwire_training.teaching import movement
from signwire_training.teaching.lesson import Options, Progress, Rows
from signwire_training.teaching.likeness import clashing_controls

_MOST_FOR_A_CURVE = 300  # More held-out crops than this would slow each epoch for little gain.


def make_picture_pack(
    examples: Sequence[Example],
    model: PictureModel,
    options: Options,
    folder: Path,
    progress: Progress,
) -> Manifest:
    from signwire_training.pictures import DEFAULT_PX, train_pictures

    count = options.hands or movement.hands_needed([example.take for example in examples])
    held_frames = [movement.held_frames(example.take) for example in examples]
    whole = np.mean([len(frames) > 0 for frames in held_frames]) < 0.5
    cut = []
    for example, frames in zip(tqdm(examples, "Cropping", disable=None), held_frames, strict=True):
        untracked = not len(frames) and (whole or example.item.kind in ("recording", "mnist"))
        every = movement.spread(np.arange(len(example.take.xyz)))
        cut.append(example.crops(every if untracked else frames, count, bool(whole)))
    progress.note_unused(examples, [len(each) for each in cut], "no hand or crop")
    crops, rows = (
        [crop for each in cut for crop in each.values()],
        Rows.of(examples, list(map(len, cut))),
    )
    landmarks = [
        signing_hands(present(example.take.xyz[frame]), count)
        for example, each in zip(examples, cut, strict=True)
        for frame in each
    ]

    labels = sorted(set(rows.labels.tolist()))
    if any(control in labels for control in CONTROLS[:-1]):
        seen: dict[str, list[Floats]] = {label: [np.zeros((0, count, 21, 3))] for label in labels}
        for example, frames in zip(examples, held_frames, strict=True):
            seen[example.take.label].append(movement.signing(example.take, count)[frames])
        clashes = clashing_controls({x: np.concatenate(hands) for x, hands in seen.items()})
        progress.drop_controls({x: sign for x, sign in clashes.items() if x in labels}, rows)
    signs, controls = [x for x in labels if x not in CONTROLS], [x for x in CONTROLS if x in labels]
    shapes = [*signs, *controls]

    rng = np.random.default_rng(options.seed)
    held, progress.held_out = rows.hold_out(rng)
    learned, tested = np.flatnonzero(~held), np.flatnonzero(held)
    sample = rng.permutation(tested)[:_MOST_FOR_A_CURVE]
    with tqdm(desc=f"Training the {model}", unit=" epochs", disable=None) as bar:

        def on_epoch(loss: float, predict: Callable[[Sequence[Image]], Floats]) -> None:
            progress.losses.append(loss)
            if len(sample):
                progress.measure(rows.labels[sample], shapes, predict([crops[i] for i in sample]))
            bar.update()

        train_pictures(
            model,
            [crops[row] for row in learned],
            [shapes.index(label) for label in rows.labels[learned]],
            rows.signers[learned],
            len(shapes),
            folder,
            landmarks=[landmarks[row] for row in learned],
            size=options.size or DEFAULT_PX,
            optimizer=options.optimizer,
            seed=options.seed,
            on_epoch=on_epoch,
        )
    if len(tested) > len(sample):
        progress.accuracies.pop()
        probabilities = PictureReader(folder, model)([crops[row] for row in tested])
        progress.measure(rows.labels[tested], shapes, probabilities)
    return Manifest(
        VERSION,
        model=model,
        signs=signs,
        controls=controls,
        hands=2 if count == 2 else 1,
        whole_pictures=bool(whole),
    )
