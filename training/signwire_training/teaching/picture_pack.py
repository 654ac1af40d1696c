"""Fills a folder with the model of a picture pack."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from signwire.arrays import Flags, Floats, Image
from signwire.packs.cropping import signing_hands
from signwire.packs.labels import CONTROLS
from signwire.packs.manifest import VERSION, Manifest
from signwire.packs.pictures.reading import PictureModel, PictureReader
from signwire.recordings import present
from signwire_training.datasets.examples import Example
from signwire_training.teaching import movement
from signwire_training.teaching.lesson import Options, Progress, Rows
from signwire_training.teaching.likeness import clashing_controls

_MOST_FOR_A_CURVE = 300  # More held-out crops than this would slow each epoch for little gain.
# With more crops than this, two whole trainings of a cnn take over five minutes. So the one that is
# only measured is cut short.
_MOST_FOR_TWO_CNNS, _TRIAL_EFFORT = 800, 0.2


def make_picture_pack(
    examples: Sequence[Example],
    model: PictureModel,
    options: Options,
    folder: Path,
    progress: Progress,
) -> Manifest:
    from signwire_training.pictures import DEFAULT_PX, Predict, train_pictures

    count = options.hands or movement.hands_needed([example.take for example in examples])
    cut, whole = _cut(examples, count)
    progress.note_unused(examples, [len(each) for each in cut], "no hand or crop")
    crops = [crop for each in cut for crop in each.values()]
    rows = Rows.of(examples, [len(each) for each in cut])
    landmarks = [
        signing_hands(present(example.take.xyz[frame]), count)
        for example, each in zip(examples, cut, strict=True)
        for frame in each
    ]

    labels = sorted(set(rows.labels.tolist()))
    _refuse_clashes(landmarks, rows, progress)
    signs, controls = [x for x in labels if x not in CONTROLS], [x for x in CONTROLS if x in labels]
    shapes = [*signs, *controls]

    rng = np.random.default_rng(options.seed)
    held, progress.held_out = rows.hold_out(rng)
    tested = np.flatnonzero(held)
    sample = rng.permutation(tested)[:_MOST_FOR_A_CURVE]

    def fit(
        chosen: Flags, title: str, watch: Callable[[float, Predict], None] | None, effort: float = 1
    ) -> None:
        learned = np.flatnonzero(chosen)
        with tqdm(desc=title, unit=" epochs", disable=None) as bar:

            def on_epoch(loss: float, predict: Predict) -> None:
                if watch:
                    watch(loss, predict)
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
                effort=effort,
                on_epoch=on_epoch,
            )

    def measure(loss: float, predict: Predict) -> None:
        progress.losses.append(loss)
        if len(sample):
            progress.measure(rows.labels[sample], shapes, predict([crops[i] for i in sample]))

    again = (held & ~rows.test).any()
    brief = again and model == "cnn" and len(crops) > _MOST_FOR_TWO_CNNS
    fit(~held, f"Training the {model}", measure, _TRIAL_EFFORT if brief else 1)
    if brief:
        progress.notes.append("That was a short trial. The pack itself trained five times as long.")
    if len(tested) > len(sample):
        progress.accuracies.pop()
        probabilities = PictureReader(folder, model)([crops[row] for row in tested])
        progress.measure(rows.labels[tested], shapes, probabilities)
    if again:
        fit(~rows.test, "Training again, with what was held out", None)
    return Manifest(
        VERSION,
        model=model,
        signs=signs,
        controls=controls,
        hands=2 if count == 2 else 1,
        whole_pictures=whole,
    )


def _cut(examples: Sequence[Example], count: int) -> tuple[list[dict[int, Image]], bool]:
    """Each example's crops by frame, and whether most had no hand and so were taken whole."""
    held_frames = [movement.held_frames(example.take) for example in examples]
    whole = 2 * sum(len(frames) > 0 for frames in held_frames) < len(examples)
    cut = []
    for example, frames in zip(tqdm(examples, "Cropping", disable=None), held_frames, strict=True):
        if not len(frames) and (whole or example.item.kind in ("recording", "mnist")):
            frames = movement.spread(np.arange(len(example.take.xyz)))
        cut.append(example.crops(frames, count, whole))
    return cut, whole


def _refuse_clashes(landmarks: Sequence[list[Floats]], rows: Rows, progress: Progress) -> None:
    """A picture pack has only the controls that it is taught."""
    seen = defaultdict[str, list[Floats]](list)
    for label, hands in zip(rows.labels.tolist(), landmarks, strict=True):
        seen[label].extend(hands)
    clashes = clashing_controls({label: np.array(hands) for label, hands in seen.items()})
    progress.drop_controls({x: sign for x, sign in clashes.items() if x in seen}, rows)
