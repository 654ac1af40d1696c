"""Measures the fixed box on made-up footage: gloves, and real hands pasted in.

python benchmarks/roi.py DATA MODEL_FOLDER MODEL

MODEL_FOLDER is one that `benchmarks/recognisers.py --keep` wrote.
"""

import time
from collections.abc import Iterator
from pathlib import Path

import click
import cv2
import numpy as np

from signwire.arrays import Image
from signwire.hands.rendering import draw_hand, handshape
from signwire.hands.tracking import open_tracker
from signwire.packs.pictures.crops import hand_crop
from signwire.packs.pictures.reading import PictureReader
from signwire.packs.pictures.roi import Roi
from signwire.settings import Settings
from signwire.video.pictures import read_picture
from signwire_training.bank import STILL_LETTERS

HEIGHT, WIDTH = 480, 640
BOX = (0.25, 0.25, 0.75, 1.0)
GLOVES = {"blue": (230, 130, 40), "black": (45, 45, 45), "white": (255, 255, 255)}
# Their walls are the plainest. A hand is cut out by colour, so shadows come with it.
PASTED_SOURCES = ("adi3220", "triesch", "vashuag")
_NOISE_LEVELS = 4

Scene = tuple[int, Image, Image]
"""The letter's index, the empty room, and the room with the hand in it."""


def room(rng: np.random.Generator) -> Image:
    """A wall with things of any colour before it."""
    image = np.full((HEIGHT, WIDTH, 3), rng.integers(110, 200, 3), np.uint8)
    for _ in range(8):
        corner = rng.integers(0, (WIDTH, HEIGHT))
        other = corner + rng.integers(-150, 150, 2)
        cv2.rectangle(image, corner.tolist(), other.tolist(), rng.integers(40, 230, 3).tolist(), -1)
    return cv2.GaussianBlur(image, (0, 0), 2)


def gloved(colour: tuple[int, int, int], rng: np.random.Generator) -> Iterator[Scene]:
    for target, letter in list(enumerate(STILL_LETTERS)) * 4:
        points = handshape(letter).turned(*rng.normal(0, 6, 3)).landmarks() * rng.uniform(75, 100)
        points[:, :2] += (WIDTH / 2, HEIGHT * 0.62) - (points.min(0) + points.max(0))[:2] / 2
        skin, empty = np.zeros((HEIGHT, WIDTH, 3), np.uint8), room(rng)
        draw_hand(skin, points)
        glove = skin[..., 1:2] / 204 * colour
        yield target, empty, np.where(skin[..., 2:] > 70, glove, empty).astype(np.uint8)


def pasted(dev: Path) -> Iterator[Scene]:
    """Each hand stands on the box's lower edge, before a wall of its own wall's colour."""
    for target, letter in enumerate(STILL_LETTERS):
        for source in PASTED_SOURCES:
            for path in sorted(dev.glob(f"asl/images/{source}/{letter}/*")):
                picture = cv2.resize(read_picture(path), (320, 320))
                wall = np.median(picture[:100].reshape(-1, 3), axis=0)
                empty = np.full((HEIGHT, WIDTH, 3), wall, np.uint8)
                hand = np.abs(picture - wall).max(axis=2, keepdims=True) > 25
                shown = empty.copy()
                np.copyto(shown[-320:, 160:480], picture, where=hand)
                yield target, empty, shown


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.argument("model", type=click.Choice(["cnn", "hog-svm"]))
def main(data: Path, folder: Path, model: str) -> None:
    """DATA holds dev/. Each hand enters an empty box, and is read after ten seconds held still."""
    reader, tracker = PictureReader(folder, model), open_tracker(Settings.load())
    rng = np.random.default_rng(0)
    noise = rng.normal(0, _NOISE_LEVELS, (2, HEIGHT, WIDTH, 3)).astype(np.int16)
    scenes = {f"{name} glove": gloved(colour, rng) for name, colour in GLOVES.items()}
    click.echo(
        "| Hand | Count | Tracker finds | Right by tracker | Box finds | Right by box | CPU |"
    )
    for name, each in {**scenes, "pasted": pasted(data / "dev")}.items():
        results, seconds = [], []
        for target, empty, shown in each:
            roi = Roi(BOX)
            roi.crop(cv2.add(empty, noise[0], dtype=cv2.CV_8U), 0)
            frame = cv2.add(shown, noise[1], dtype=cv2.CV_8U)
            for moment in range(1, 12):
                start = time.process_time()
                boxed = roi.crop(frame, moment)
                seconds.append(time.process_time() - start)
            hands = [hand.landmarks for hand in tracker.find(frame)[:1]]
            for crop in (hand_crop(frame, hands) if hands else None, boxed):
                results += [
                    crop is not None,
                    crop is not None and reader([crop]).argmax() == target,
                ]
        shares = " | ".join(f"{share:.0%}" for share in np.reshape(results, (-1, 4)).mean(axis=0))
        click.echo(
            f"| {name} | {len(results) // 4} | {shares} | {np.mean(seconds) * 1000:.1f} ms |"
        )


if __name__ == "__main__":
    main()
