"""Trains the built-in packs other than `asl`.

python -m signwire_training.shipped NAME TRAIN_FOLDER -o PACK
"""

import string
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import click
import numpy as np

from signwire.packs.manifest import CARD
from signwire.recordings import read_recording
from signwire_training.datasets.examples import Example
from signwire_training.datasets.folders import Item
from signwire_training.isl import made_up_letters
from signwire_training.teaching.lesson import Options, Progress
from signwire_training.teaching.train import teach

_CREDITS = {
    "ankara_digits": "Arda Mavi, Zeynep Dikle, Ankara Ayranci Anadolu High School (Apache-2.0)",
    "boris": "Boris Graudt (MIT)",
    "codeyash": "Yash Shah; its labels are model-labelled (MIT)",
    "darshan": "Darshan S (MIT)",
    "davidlee": "David Lee, American Sign Language Letters (public domain)",
    "hagrid_crops": "Kapitanov, Kvanchiani, Nagaev, Kraynov and Makhliarchuk (HaGRID's licence)",
    "massey": "Barczak, Reyes, Abastillas, Piccio and Susnjak (2011), Research Letters in the "
    "Information and Mathematical Sciences 15, 12-20 (free use with citation)",
    "meyyappan": "Meyyappan-Dm (MIT)",
    "t32rahman": "Tamim Rahman (MIT)",
}


@dataclass(frozen=True)
class Recipe:
    about: str
    labels: Mapping[str, Mapping[str, str]]  # For each folder, the sign that each label gives.
    made_up: int = 0  # How many of each ISL letter to make up.


def _own(labels: str) -> dict[str, str]:
    return {label: label for label in labels}


RECIPES = {
    "asl-digits": Recipe(
        "It reads the ASL digits 0 to 9. Other letters and gestures with the same handshapes "
        "were learned from too.",
        {
            "asl": _own(string.digits) | {"o": "0", "v": "2", "w": "6", "f": "9"},
            "gestures": {"one": "1", "palm": "5"},
        },
    ),
    "isl-digits": Recipe(
        "It reads the one-handed Indian Sign Language digits 0 to 9. Only one of the people whom "
        "it learned from was signing ISL. The rest were making ASL signs and gestures with the "
        "same handshapes, and all of its zeros are ASL's.",
        {
            "isl": _own(string.digits),
            "asl": _own("01245")
            | {"o": "0", "v": "2", "6": "3", "w": "3", "i": "6", "x": "7"}
            | {"3": "8"},
            "gestures": {"one": "1", "palm": "5", "dislike": "9", "like": "9"},
        },
    ),
    "isl": Recipe(
        "It reads the 26 letters of Indian Sign Language, most of them two-handed, as held shapes. "
        "It had **one ISL signer to learn from**, and otherwise learned from made-up "
        "letters: other people's single hands, posed by a description that a model wrote.",
        {"isl": _own(string.ascii_lowercase)},
        made_up=400,
    ),
}


def examples_for(recipe: Recipe, train: Path, seed: int) -> Iterator[Example]:
    if recipe.made_up:
        paths = [path for path in sorted(train.glob("*/poses/*.npz")) if path.stem in _CREDITS]
        for take in made_up_letters(paths, recipe.made_up, np.random.default_rng(seed)):
            yield Example(Item(train, "recording", "made up"), take)
    for folder, labels in recipe.labels.items():
        for path in sorted((train / folder / "poses").glob("*.npz")):
            for take in read_recording(path) if path.stem in _CREDITS else ():
                if label := labels.get(take.label):
                    yield Example(Item(path, "recording", path.stem), replace(take, label=label))


@click.command()
@click.argument("name", type=click.Choice(list(RECIPES)))
@click.argument("train", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("-o", "folder", required=True, type=click.Path(file_okay=False, path_type=Path))
@click.option("--seed", default=0, show_default=True)
def main(name: str, train: Path, folder: Path, seed: int) -> None:
    """Trains a built-in pack from the recordings under TRAIN."""
    recipe = RECIPES[name]
    examples = list(examples_for(recipe, train, seed))
    click.echo("\n".join(teach(examples, folder, Options(seed=seed), None, Progress())))
    title, rest = (folder / CARD).read_text(encoding="utf-8").split("\n", 1)
    sources = _CREDITS if recipe.made_up else {example.item.source for example in examples}
    credits = "".join(f"- {source}: {_CREDITS[source]}\n" for source in sorted(sources))
    caution = "No Deaf signer has tested it. Signwire's docs/packs.md has its figures on strangers."
    text = f"{title}\n\n{recipe.about} {caution}\n{rest}\n## Training data\n\n{credits}"
    (folder / CARD).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
