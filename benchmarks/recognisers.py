"""Trains the picture recognisers, and compares them with the landmark MLP on unseen people.

python benchmarks/recognisers.py DATA [--only NAME] [--keep FOLDER]
"""

import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np
import torch

from signwire.arrays import Floats, Image
from signwire.hands.tracking import Tracker, open_tracker
from signwire.packs.cropping import signing_hands, still_crop
from signwire.packs.pack import load_pack
from signwire.packs.pictures.crops import Grey
from signwire.packs.pictures.reading import PictureReader
from signwire.settings import Settings
from signwire.video.pictures import read_picture
from signwire_classifier.recogniser import Recogniser
from signwire_training.bank import STILL_LETTERS
from signwire_training.pictures import train_pictures

PICTURE_MODELS = {
    **{f"cnn {size}": ("cnn", {"size": size}) for size in (50, 80, 128)},
    "hog-svm": ("hog-svm", {}),
}
TRIESCH_FOUR = [STILL_LETTERS.index(letter) for letter in "abcv"]
_HEADINGS = (
    *("Recogniser", "24 letters", "Where a hand is found", "Triesch's four", "The four among 24"),
    *("CPU a hand", "Training"),
)


@dataclass(frozen=True)
class Picture:
    source: str
    target: int
    image: Image
    hands: list[Floats]

    def crop(self) -> Grey:
        return still_crop(self.image, self.hands, 1, whole=not self.hands)


Read = Callable[[Picture], Floats]


def load(split: Path, tracker: Tracker) -> list[Picture]:
    pictures = []
    for target, letter in enumerate(STILL_LETTERS):
        for path in sorted(split.glob(f"asl/images/*/{letter}/*")):
            image = read_picture(path)
            hands = signing_hands([hand.landmarks for hand in tracker.find(image)], 1)
            pictures.append(Picture(path.parts[-3], target, image, hands))
    return pictures


def landmark_mlp() -> Read:
    pack = load_pack("asl")
    recogniser = Recogniser(pack)
    letters = [pack.shapes.index(letter) for letter in STILL_LETTERS]
    return lambda picture: (
        recogniser.still(np.array([picture.hands])[..., :2])[0, letters]
        if picture.hands
        else np.zeros(len(letters))
    )


def trained(name: str, pictures: list[Picture], folder: Path, seed: int) -> tuple[Read, float]:
    """A picture recogniser, and the CPU seconds that it took to train."""
    model, options = PICTURE_MODELS[name]
    folder.mkdir(parents=True, exist_ok=True)
    start = time.process_time()
    train_pictures(
        model,
        [picture.crop() for picture in pictures],
        [picture.target for picture in pictures],
        [picture.source for picture in pictures],
        len(STILL_LETTERS),
        folder,
        landmarks=[picture.hands for picture in pictures],
        seed=seed,
        **options,
    )
    seconds = time.process_time() - start
    reader = PictureReader(folder, model)
    return (lambda picture: reader([picture.crop()])[0]), seconds


def figures(read: Read, pictures: list[Picture]) -> list[str]:
    """A picture that gets no answer is wrong. Each source counts alike."""
    found = np.array([bool(picture.hands) for picture in pictures])
    sources = np.array([picture.source for picture in pictures])
    targets = np.array([picture.target for picture in pictures])
    answers, seconds = np.zeros((len(pictures), len(STILL_LETTERS))), np.zeros(len(pictures))
    for index, picture in enumerate(pictures):
        start = time.process_time()
        answers[index] = read(picture)
        seconds[index] = time.process_time() - start
    right = answers.any(axis=1) & (answers.argmax(axis=1) == targets)
    of_four = np.take(TRIESCH_FOUR, answers[:, TRIESCH_FOUR].argmax(axis=1))
    four = (sources == "triesch") & np.isin(targets, TRIESCH_FOUR)
    shares = (
        np.mean([right[sources == source].mean() for source in set(sources)]),
        np.mean([right[found & (sources == source)].mean() for source in set(sources)]),
        (answers.any(axis=1) & (of_four == targets))[four].mean(),
        right[four].mean(),
    )
    return [*(f"{share:.1%}" for share in shares), f"{seconds[found].mean() * 1000:.2f} ms"]


def print_row(*cells: str) -> None:
    click.echo(f"| {' | '.join(cells)} |")


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", type=click.Choice(list(PICTURE_MODELS)), multiple=True)
@click.option("--keep", type=click.Path(path_type=Path), help="A folder for the trained models.")
@click.option("--seed", default=0)
def main(data: Path, only: tuple[str, ...], keep: Path | None, seed: int) -> None:
    """DATA holds train/ and dev/."""
    torch.set_num_threads(1)
    tracker = open_tracker(Settings.load())
    train, dev = load(data / "train", tracker), load(data / "dev", tracker)
    missed = sum(not picture.hands for picture in dev)
    click.echo(
        f"{len(train)} pictures to learn from, {len(dev)} to read, {missed} with no hand found"
    )
    print_row(*_HEADINGS)
    print_row(*["---"] * len(_HEADINGS))
    print_row("landmark MLP", *figures(landmark_mlp(), dev), "shipped")
    with tempfile.TemporaryDirectory() as scratch:
        for name in only or PICTURE_MODELS:
            read, seconds = trained(name, train, Path(keep or scratch, name), seed)
            print_row(name, *figures(read, dev), f"{seconds:.0f} s")


if __name__ == "__main__":
    main()
