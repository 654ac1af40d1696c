"""Runs labelled material through the services' own logic."""

import logging
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from anyascii import anyascii
from msgspec.structs import replace

from signwire.errors import SignwireError
from signwire.messages import Prediction, Reading, Word
from signwire.packs.labels import CONTROLS
from signwire.packs.pack import Pack
from signwire.recordings import present
from signwire_training.datasets.examples import Example, read_item
from signwire_training.datasets.folders import Item, find_items
from signwire_training.replay import Moment, Replay, spoken_text, take_moments

# A hand has dropped once it is out of view, or this far below where it made its last letter.
_DROP_PALMS = 1.0


@dataclass(frozen=True)
class Trial:
    source: str
    signer: str
    truth: str
    read: str
    still: bool = False
    words: list[Word] = field(default_factory=list)
    delays_s: list[float] = field(default_factory=list)  # From each drop of the hand to its word.


class _Frame(NamedTuple):
    """The little of a prediction that shows a drop."""

    time: float
    seq: int
    hands: list[Reading]


def run_trials(replay: Replay, paths: Sequence[Path]) -> Iterator[Trial]:
    for item in (item for path in paths for item in _items(path, replay.pack)):
        if item.kind == "clip":
            moments = replay.video(item.path)
            yield sequence_trial(replay, item.source, item.signer, item.label, moments)
        elif item.kind != "picture" or item.label in replay.pack.letters:
            try:
                for example in read_item(item, lambda: replay.tracker):
                    yield from _trials(replay, example)
            except SignwireError as error:
                if item.kind != "picture":
                    raise
                logging.warning("%s", error)


def _items(path: Path, pack: Pack) -> list[Item]:
    """What a folder holds for measuring: its test part, if it has one.

    Loose pictures and clips are for picture packs, and for folders that have nothing else, since
    a recording beside them is most often of the same hands.
    """
    items = find_items(path)
    items = [item for item in items if item.test] or items
    recordings = [item for item in items if item.kind == "recording"]
    if pack.reads_crops:
        return [item for item in items if item.kind != "recording"] or recordings
    if tables := [item.path for item in items if item.kind == "mnist"]:
        raise SignwireError(f"The pictures in {tables[0]} are too small for a landmark pack")
    return [*recordings, *(item for item in items if item.listed)] or items


def _trials(replay: Replay, example: Example) -> Iterator[Trial]:
    take, source, pack = example.take, example.item.source, replay.pack
    if len(take.xyz) > 1:
        yield sequence_trial(replay, source, take.signer, take.label, take_moments(take))
    elif take.label in pack.letters:
        crops = {}
        if pack.reads_crops:
            if example.item.kind == "recording" and take.crops is None:
                raise SignwireError(f"This pack reads pictures, and {example.item.path} has none")
            crops = example.crops(np.arange(1), pack.manifest.hands, pack.manifest.whole_pictures)
        label, _ = replay.reader.name(present(take.xyz[0]), crops.get(0))
        yield Trial(source, take.signer, take.label, label or "", still=True)


def sequence_trial(
    replay: Replay, source: str, signer: str, truth: str, moments: Iterable[Moment]
) -> Trial:
    if truth in CONTROLS:
        truth = ""
    elif truth not in replay.pack.letters and not set(truth) <= {" ", *replay.pack.letters}:
        truth = anyascii(truth).lower()  # Its accents are not fingerspelled.
    words, frames = [], []
    for message in replay.messages(moments):
        if isinstance(message, Word):
            words.append(message)
        elif isinstance(message, Prediction):
            hands = [replace(reading, probabilities={}) for reading in message.hands]
            frames.append(_Frame(message.time, message.seq, hands))
    drops = [(word, _drop_time(word, frames)) for word in words if not word.unsure]
    # A word that only the stream's end finished says nothing of how long it would have taken.
    delays = [w.time - drop for w, drop in drops if drop and w.seq < frames[-1].seq]
    return Trial(source, signer, truth, spoken_text(words), words=words, delays_s=delays)


def _drop_time(word: Word, frames: list[_Frame]) -> float | None:
    first = bisect_left(frames, word.end, key=attrgetter("time"))
    stop = bisect_right(frames, word.time, key=attrgetter("time"))
    since = [frame for frame in frames[first:stop] if frame.hands]
    if not since:
        return None
    hand = min(since[0].hands, key=lambda reading: reading.height)
    lowest = hand.height + _DROP_PALMS * hand.palm
    for frame in since:
        if not any(r.id == hand.id and r.in_view and r.height < lowest for r in frame.hands):
            return frame.time
    return None
