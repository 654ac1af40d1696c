"""`signwire train` as a function: from datasets to a pack."""

import functools
import importlib.util
import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from signwire.errors import SignwireError
from signwire.hands.tracking import open_tracker
from signwire.packs.labels import CONTROLS, REST, check_label, clean_label
from signwire.packs.manifest import CARD, MAX_SIGNS
from signwire.packs.pack import Pack, built_in_packs, load_pack, seal_pack
from signwire.packs.pictures.crops import CROP_PX
from signwire.packs.pictures.reading import LEAST_PX
from signwire.settings import Settings
from signwire_classifier.reader import open_reader
from signwire_training.datasets.examples import Example, read_item
from signwire_training.datasets.folders import Item, find_items
from signwire_training.evaluation.report import draw_confusion
from signwire_training.replay import Replay, spoken_text, take_moments
from signwire_training.teaching import movement
from signwire_training.teaching.card import card, draw_curves, summary
from signwire_training.teaching.landmark_pack import make_landmark_pack
from signwire_training.teaching.lesson import Options, Progress
from signwire_training.teaching.picture_pack import make_picture_pack
from signwire_training.teaching.staging import CONFUSION, CURVES, check_destination, staged

_MOST_READ_BACK = 10  # Takes of each moving sign that are run through a whole pack.

_log = logging.getLogger(__name__)


def train_pack(
    data: Sequence[Path], folder: Path, options: Options, settings: Settings
) -> list[str]:
    """Writes a pack to `folder`, and returns a few sentences about it.

    `settings` choose the tracker, which runs only on pictures and clips.
    """
    _check(options)
    base = _base(options)
    check_destination(folder)
    if folder.resolve() in [path.resolve() for path in built_in_packs().values()]:
        raise SignwireError(f"{folder} is a built-in pack: choose another folder")
    items = list(dict.fromkeys(item for path in data for item in find_items(path)))
    if options.model == "mlp" and (tables := [i.path for i in items if i.kind == "mnist"]):
        raise SignwireError(
            f"The pictures in {tables[0]} are too small to track: use --model cnn or hog-svm"
        )
    progress = Progress()
    examples = _read(items, settings, progress)
    return teach(examples, folder, options, base, progress)


def teach(
    examples: Sequence[Example],
    folder: Path,
    options: Options,
    base: Pack | None,
    progress: Progress,
) -> list[str]:
    examples = [replace(e, take=replace(e.take, label=e.take.label or REST)) for e in examples]
    if all(example.item.test for example in examples):
        examples = [replace(each, item=replace(each.item, test=False)) for each in examples]
    _check_labels({example.take.label for example in examples}, base)
    with staged(folder) as new:
        moving: list[Example] = []
        if options.model == "mlp":
            usable = [len(movement.held_frames(example.take)) for example in examples]
            progress.note_unused(examples, usable, "no hand")
            examples = [each for each, frames in zip(examples, usable, strict=True) if frames]
            labels = _moving_labels(examples, options, base)
            still = [example for example in examples if example.take.label not in labels]
            moving = _misread([e for e in examples if e.take.label in labels], base, progress)
            manifest = make_landmark_pack(still, moving, base, options, new, progress)
        else:
            manifest = make_picture_pack(examples, options.model, options, new, progress)
        pack = seal_pack(new, manifest)
        open_reader(load_pack(str(new)))
        for label, (right, tried) in _read_back(moving, pack).items():
            progress.notes.append(f"It reads {right} of {tried} takes of {label} as that alone.")
        if progress.losses:
            draw_curves(progress, new / CURVES)
        if progress.answers:
            draw_confusion(progress.answers, new / CONFUSION)
        text = card(folder.resolve().name, pack, examples, options, progress)
        (new / CARD).write_text(text, encoding="utf-8")
    return summary(pack, progress)


def _check(options: Options) -> None:
    if options.size is not None and options.model != "cnn":
        raise SignwireError("--size is the cnn's: add --model cnn")
    if options.size is not None and not LEAST_PX <= options.size <= CROP_PX:
        raise SignwireError(f"--size must be from {LEAST_PX} to {CROP_PX}, not {options.size}")
    if options.model != "mlp" and (options.base or options.moving):
        raise SignwireError("--base and --moving go only with --model mlp")
    if options.model != "mlp" and not importlib.util.find_spec("torch"):
        raise SignwireError(
            f"--model {options.model} needs torch: pip install 'signwire[train]'. "
            "--model mlp does not"
        )


def _base(options: Options) -> Pack | None:
    if not options.base:
        return None
    base = load_pack(options.base)
    if base.reads_crops:
        raise SignwireError(
            f"{options.base} reads pictures. --base takes a landmark pack, "
            f"such as {', '.join(built_in_packs())}"
        )
    if options.hands not in (None, base.manifest.hands):
        raise SignwireError(f"--hands cannot change how many hands {options.base} reads")
    open_reader(base)
    return base


def _read(items: Sequence[Item], settings: Settings, progress: Progress) -> list[Example]:
    """A picture or clip that cannot be read is one example lost. A recording or table is many."""
    tracker = functools.cache(lambda: open_tracker(settings))
    if any(item.kind in ("picture", "clip") for item in items):
        tracker()  # A failed download is one fault, not one for each file.
    examples, unreadable = list[Example](), 0
    for item in tqdm(items, "Reading", unit=" files", delay=1, disable=None):
        try:
            examples += read_item(item, tracker)
        except SignwireError as error:
            if item.kind in ("recording", "mnist"):
                raise
            _log.warning("%s", error)
            unreadable += 1
    if lost := sorted({i.label for i in items} - {e.take.label for e in examples} - {""}):
        raise SignwireError(f"The class {lost[0]} is empty: none of its files can be read")
    if unreadable:
        progress.notes.append(f"Files left out because they cannot be read: {unreadable}.")
    return examples


def _check_labels(labels: set[str], base: Pack | None) -> None:
    signs = labels - set(CONTROLS)
    for label in sorted(signs):
        check_label(label)
    if not labels:
        raise SignwireError("There are no examples to learn from")
    if not base and len(signs) < 2:
        raise SignwireError(
            f"A new pack needs at least two signs, and there is only {', '.join(sorted(labels))}. "
            "To correct or add one sign, use --base asl"
        )
    if len(signs | set(base.letters if base else ())) > MAX_SIGNS:
        raise SignwireError(f"A pack can have at most {MAX_SIGNS} signs")


def _moving_labels(examples: Sequence[Example], options: Options, base: Pack | None) -> set[str]:
    moving, still = ({clean_label(x) for x in given} for given in (options.moving, options.still))
    if unknown := sorted((moving | still) - {example.take.label for example in examples}):
        raise SignwireError(f"There is no example of {unknown[0]}")
    fixed_still = {*CONTROLS, *(base.manifest.signs if base else ())}
    fixed_moving = set(base.moving if base else ())
    if wrong := sorted(moving & (fixed_still | still) | still & fixed_moving):
        raise SignwireError(f"{wrong[0]} cannot be both a still sign and a moving one")
    seen = movement.moving_labels(e.take for e in examples if e.take.label not in fixed_still)
    return (seen - still) | moving | fixed_moving


def _misread(moving: list[Example], base: Pack | None, progress: Progress) -> list[Example]:
    """Leaves out the moving signs that the base already reads, or that have only stills."""
    if not base:
        return moving
    known = [example for example in moving if example.take.label in base.moving]
    scores = _read_back([example for example in known if len(example.take.xyz) > 1], base)
    left = {example.take.label for example in known} - {x for x, (a, b) in scores.items() if a < b}
    for label in sorted(left):
        why = "it already reads those takes" if label in scores else "a still shows no movement"
        progress.notes.append(f"{label} is unchanged: {why}.")
    return [example for example in moving if example.take.label not in left]


def _read_back(examples: Sequence[Example], pack: Pack) -> dict[str, tuple[int, int]]:
    """For each label, how many takes come out as that and nothing else, and of how many."""
    if not examples:
        return {}
    replay = Replay(Settings(alphabet=str(pack.folder.absolute()), correction="off"))
    scores = {}
    for label in sorted({example.take.label for example in examples}):
        takes = [each.take for each in examples if each.take.label == label][-_MOST_READ_BACK:]
        read = [spoken_text(replay.words(take_moments(take))) for take in takes]
        scores[label] = read.count(label), len(takes)
    return scores
