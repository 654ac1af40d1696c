"""Reads a dataset's files, and runs the tracker over its pictures and clips."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from signwire.arrays import Image, Integers
from signwire.hands.tracking import Tracker
from signwire.packs.cropping import still_crop
from signwire.packs.labels import clean_label
from signwire.recordings import Take, present, read_recording, stack_hands
from signwire.video.pictures import read_picture
from signwire.video.reading import read_video
from signwire_training.datasets.folders import Item
from signwire_training.datasets.tables import read_mnist


@dataclass(frozen=True)
class Example:
    item: Item
    take: Take
    picture: Image | None = None  # A table's row, which has no file of its own to read again.

    def crops(self, frames: Integers, hands: int, whole: bool) -> dict[int, Image]:
        """For those frames that have one. `hands` and `whole` are as in a pack's manifest."""
        wanted: list[int] = frames.tolist()
        if self.item.kind == "recording":
            stored = self.take.crops
            return {} if stored is None else {i: stored[i] for i in wanted if stored[i].any()}
        whole = whole or self.picture is not None
        crops = {
            index: still_crop(image, present(self.take.xyz[index]), hands, whole)
            for index, image in enumerate(self._images())
            if index in wanted
        }
        return {index: crop for index, crop in crops.items() if crop is not None}

    def _images(self) -> Iterator[Image]:
        if self.picture is not None:
            yield np.dstack([self.picture] * 3)
        elif self.item.kind == "picture":
            yield read_picture(self.item.path)
        else:
            yield from (image for _, image in read_video(self.item.path))


def read_item(item: Item, tracker: Callable[[], Tracker]) -> Iterator[Example]:
    """`tracker` is called only if one is needed."""
    if item.kind == "recording":
        for take in read_recording(item.path):
            yield Example(item, replace(take, label=clean_label(take.label)))
    elif item.kind == "mnist":
        no_hand = stack_hands([[]])
        for label, picture in read_mnist(item.path):
            yield Example(item, Take(no_hand, label, "", 0), picture)
    elif item.kind == "picture":
        hands = [hand.landmarks for hand in tracker().find(read_picture(item.path))]
        yield Example(item, Take(stack_hands([hands]), item.label, item.signer, 0))
    else:
        tracker().reset()
        times, frames = [], []
        for time, image in read_video(item.path):
            times.append(time)
            frames.append([hand.landmarks for hand in tracker().track(image, time)])
        fps = (len(times) - 1) / (times[-1] - times[0]) if len(times) > 1 else 0
        yield Example(item, Take(stack_hands(frames), item.label, item.signer, fps))
