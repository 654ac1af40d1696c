"""Measures what each layer of the hand networks sees, so that the tracker can run in int8.

python -m signwire_training.calibrate TRAIN_FOLDER
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import cv2
import numpy as np

from signwire.arrays import Floats, Image
from signwire.downloads import hand_networks
from signwire.hands.tracking.fast import FastTracker
from signwire.hands.tracking.int8 import convolutions, ranges_path
from signwire.hands.tracking.loading import load_networks, picture_graph
from signwire.hands.tracking.networks import PALM_SIZE_PX, hand_crop, palm_crop
from signwire.hands.tracking.regions import Region
from signwire.inference import Network, openvino
from signwire.settings import Settings
from signwire.video.pictures import read_picture

PICTURES_PER_SOURCE = 60
SEED = 0
# The share of pictures whose extremes a range takes in. Clipping a few peaks buys finer steps
# for all the other values, and a whole layer has far more peaks than one channel.
LAYER_COVERAGE, CHANNEL_COVERAGE = 0.5, 0.99
_LEAST_HIGH = 0.05  # Gives a channel that never fired a range to divide by.
_SCENE_SCALES = 1, 4  # A scene is this many times as wide as the region of the hand in it.


def measure_ranges(network: Path, crops: Sequence[Image]) -> dict[str, Floats]:
    graph = picture_graph(network, int8=False)
    layers = convolutions(graph)
    inputs = [layer.input_value(0) for layer in layers.values()]
    probe = Network(openvino.Model(inputs, graph.get_parameters()))
    extremes = [
        [(seen.min(axis=(0, 2, 3)), seen.max(axis=(0, 2, 3))) for seen in probe(crop[None])]
        for crop in crops
    ]
    ranges = {
        name: _range(np.array(seen), depthwise=layer.get_type_name() == "GroupConvolution")
        for (name, layer), seen in zip(layers.items(), zip(*extremes, strict=True), strict=True)
    }
    # The first layer reads the pixels. Clipping those would erase a hand in a bright room.
    return ranges | {next(iter(layers)): np.array([[0], [1]], np.float16)}


def _range(extremes: Floats, *, depthwise: bool) -> Floats:
    """From (pictures, 2, channels). A layer that never mixes channels can scale each apart."""
    lows, highs, coverage = extremes[:, 0], extremes[:, 1], CHANNEL_COVERAGE
    if not depthwise:
        lows, highs = lows.min(axis=1, keepdims=True), highs.max(axis=1, keepdims=True)
        coverage = LAYER_COVERAGE
    low = np.minimum(np.quantile(lows, 1 - coverage, axis=0), 0)
    high = np.maximum(np.quantile(highs, coverage, axis=0), _LEAST_HIGH)
    return np.array([low, high], np.float16)


def _crops(folder: Path, settings: Settings) -> Iterator[tuple[Image, Image]]:
    """For each hand, what the palm network and the landmark network would be shown."""
    tracker = FastTracker(*load_networks(settings, int8=False), max_hands=1)
    random = np.random.default_rng(SEED)
    for source in sorted(folder.glob("*/images/*")):
        paths = sorted(source.glob("*/*"))
        for index in random.permutation(len(paths))[:PICTURES_PER_SOURCE]:
            image = read_picture(paths[index])
            for hand in tracker.find(image):
                region = Region.around_hand(hand.landmarks)
                scene = Region(region.x, region.y, region.side * random.uniform(*_SCENE_SCALES))
                # A mirrored border stands in for the room that these tight pictures lack.
                filled = scene.crop(image, PALM_SIZE_PX, cv2.BORDER_REFLECT)
                yield (
                    filled if random.random() < 0.5 else palm_crop(image, scene),
                    hand_crop(image, region),
                )


@click.command(help="Rewrites the tracker's int8 ranges from the pictures in a training folder.")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    settings = Settings.load()
    pairs = list(_crops(folder, settings))
    if not pairs:
        raise click.ClickException(f"No hands in {folder}/*/images/SOURCE/LABEL/")
    for network, crops in zip(hand_networks(settings), zip(*pairs, strict=True), strict=True):
        path = ranges_path(network)
        np.savez_compressed(path, allow_pickle=False, **measure_ranges(network, crops))
        click.echo(f"Wrote {path} from {len(crops)} hands")


if __name__ == "__main__":
    main()
