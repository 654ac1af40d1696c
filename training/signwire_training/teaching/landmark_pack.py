"""Fills a folder with the networks and memory of a landmark pack."""

import itertools
import shutil
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from signwire.arrays import Floats
from signwire.errors import SignwireError
from signwire.packs import manifest
from signwire.packs.labels import CONTROLS, THUMB_DOWN
from signwire.packs.manifest import Manifest, Stroke
from signwire.packs.pack import Pack, load_pack
from signwire.packs.pairs import together_features
from signwire_training.bank import STILL_LETTERS
from signwire_training.datasets.examples import Example
from signwire_training.teaching import gestures, movement
from signwire_training.teaching.augmentation import normalised
from signwire_training.teaching.lesson import Options, Progress, Rows
from signwire_training.teaching.likeness import clashing_controls, general_knowledge, twin_of
from signwire_training.teaching.memory import Memory
from signwire_training.teaching.mlp import Mlp
from signwire_training.teaching.shapes import ShapeTeacher

# The phase network learned on ASL, and needs only to see that a hand has changed from one sign to
# another. A new sign is shown to it as one of these letters, none of which starts a J or a Z.
_STAND_INS = "bwvfkcuoerasnmth"
_LOOKALIKE_SHARE = 0.03  # Of a moving sign's moments, in which it is read as a still one.


def make_landmark_pack(
    still: Sequence[Example],
    moving: Sequence[Example],
    base: Pack | None,
    options: Options,
    folder: Path,
    progress: Progress,
) -> Manifest:
    rng = np.random.default_rng(options.seed)
    takes = [example.take for example in still]
    count = base.manifest.hands if base else options.hands or movement.hands_needed(takes)
    frames = [movement.signing(take, count)[movement.held_frames(take)] for take in takes]
    rows = Rows.of(still, [len(each) for each in frames])
    hands = normalised(np.concatenate([np.zeros((0, count, 21, 3), np.float32), *frames]))
    elder = base or load_pack("asl")
    memory = Memory.load(base.folder) if base else Memory({})
    paths = _paths(moving, memory)

    old = base.manifest.signs if base else []
    labels = sorted(set(rows.labels.tolist()) - {*old, *CONTROLS})
    new = {label: hands[rows.labels == label] for label in labels}
    if base:
        _refuse_twins(new, {x: memory.stills[x] for x in old if x not in rows.labels}, base)
    controls = _controls(elder, rows, new, paths, progress)
    shapes = [*old, *new, *controls]

    teacher = ShapeTeacher(hands, rows, shapes, base, rng)
    teacher.teach(options, progress)
    for label, other in teacher.neighbours().items():
        progress.notes.append(
            f"Your {label} was read as {other}. "
            f"Record {other} too, or your {other} may now be read as {label}."
        )
    teacher.network.save(folder / manifest.SHAPE_NETWORK)
    strokes = base.manifest.strokes if base else []
    for name in (manifest.PHASE_NETWORK, *[manifest.STROKE_NETWORK] * bool(strokes)):
        shutil.copyfile(elder.folder / name, folder / name)
    memory = Memory(teacher.remembered(), paths)
    memory.save(folder)
    if moving:
        _teach_gestures(memory, strokes, options, folder, progress, rng)
    elif paths:
        shutil.copyfile(elder.folder / manifest.GESTURE_NETWORK, folder / manifest.GESTURE_NETWORK)
    return Manifest(
        manifest.VERSION,
        model="mlp",
        signs=[*old, *new],
        controls=controls,
        hands=2 if count == 2 else 1,
        slots=_slots(shapes, base),
        strokes=strokes,
        gestures=[_stroke(x, paths[x], teacher.network, shapes, count) for x in paths],
    )


def _paths(moving: Sequence[Example], memory: Memory) -> dict[str, list[Floats]]:
    paths = defaultdict(list, {label: list(each) for label, each in memory.paths.items()})
    for example in moving:
        if not example.item.test and (path := movement.path_of(example.take)) is not None:
            paths[example.take.label].append(gestures.centred(path))
    if unmoved := sorted({example.take.label for example in moving} - set(paths)):
        raise SignwireError(f"{unmoved[0]} is a moving sign, and no take of it shows a movement")
    return dict(paths)


def _refuse_twins(new: dict[str, Floats], untaught: dict[str, Floats], base: Pack) -> None:
    for label, hands in new.items():
        if twin := twin_of(hands, untaught):
            raise SignwireError(
                f"{label} has the handshape of {twin} in {base.folder.name}, and would take its "
                f"place. Choose another, or record {twin} too if your hand makes them differently"
            )


def _controls(
    elder: Pack,
    rows: Rows,
    new: dict[str, Floats],
    paths: dict[str, list[Floats]],
    progress: Progress,
) -> list[str]:
    """Those that the pack inherits or is taught, less any that a sign would set off."""
    passing = {x: np.pad(np.concatenate(p), ((0, 0), (0, 0), (0, 1))) for x, p in paths.items()}
    # A moving sign may start or end as an open palm, which does no harm, but must delete nothing.
    clashes = {c: x for c, x in clashing_controls(passing).items() if c == THUMB_DOWN}
    clashes |= clashing_controls(new)
    offered = [x for x in CONTROLS if x in elder.manifest.controls or x in rows.labels]
    progress.drop_controls({x: clashes[x] for x in offered if x in clashes}, rows)
    return [control for control in offered if control not in clashes]


def _slots(shapes: list[str], base: Pack | None) -> list[int]:
    general = general_knowledge()[0]
    slots = {control: general.index(control) for control in CONTROLS}
    if base:
        slots |= zip(base.shapes, base.manifest.slots, strict=True)
    spare = itertools.cycle(general.index(letter) for letter in _STAND_INS)
    return [slots[label] if label in slots else next(spare) for label in shapes]


def _teach_gestures(
    memory: Memory,
    strokes: list[Stroke],
    options: Options,
    folder: Path,
    progress: Progress,
    rng: np.random.Generator,
) -> None:
    stills = [*general_knowledge()[2].stills.values(), *memory.stills.values()]
    hands = np.concatenate([each[::2, :1] for each in stills])
    network = gestures.gesture_network(len(memory.paths), rng)
    letters = [*STILL_LETTERS, *(s.letter for s in strokes if s.letter not in memory.paths)]
    epochs = gestures.teach_gestures(network, memory.paths, hands, letters, options.optimizer, rng)
    losses = list(tqdm(epochs, "Moving signs", gestures.EPOCHS, unit=" epochs", disable=None))
    progress.losses = progress.losses or losses
    network.save(folder / manifest.GESTURE_NETWORK)


def _stroke(label: str, paths: list[Floats], network: Mlp, shapes: list[str], count: int) -> Stroke:
    moments = np.concatenate(paths)[:, None].repeat(count, axis=1)
    shares = network(together_features(moments)).mean(axis=0)
    alike = [x for x, share in zip(shapes, shares, strict=True) if share > _LOOKALIKE_SHARE]
    signs = [x for x in alike if x not in CONTROLS]
    return Stroke(label, before=signs, after=signs)
