"""Runs labelled material through the services' own logic."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from anyascii import anyascii

from signwire.errors import SignwireError
from signwire.messages import Prediction, Word
from signwire.recordings import read_recording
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


def run_trials(replay: Replay, paths: Sequence[Path]) -> Iterator[Trial]:
    for path in _sets(paths):
        if path.suffix.lower() == ".csv":
            yield from _clips(replay, path)
            continue
        for take in read_recording(path):
            if len(take.xyz) > 1:
                yield sequence_trial(replay, path.stem, take.signer, take.label, take_moments(take))
            elif take.label in replay.pack.letters:
                label, _ = replay.recogniser.name(next(take_moments(take))[1])
                yield Trial(path.stem, take.signer, take.label, label or "", still=True)


def sequence_trial(
    replay: Replay, source: str, signer: str, truth: str, moments: Iterable[Moment]
) -> Trial:
    messages = list(replay.messages(moments))
    words = [message for message in messages if isinstance(message, Word)]
    predictions = [message for message in messages if isinstance(message, Prediction)]
    drops = [(word, _drop_time(word, predictions)) for word in words if not word.unsure]
    # A word that only the stream's end finished says nothing of how long it would have taken.
    delays = [w.time - drop for w, drop in drops if drop and w.seq < predictions[-1].seq]
    return Trial(source, signer, truth, spoken_text(words), words=words, delays_s=delays)


def _drop_time(word: Word, predictions: list[Prediction]) -> float | None:
    since = [p for p in predictions if word.end <= p.time <= word.time and p.hands]
    if not since:
        return None
    hand = min(since[0].hands, key=lambda reading: reading.height)
    lowest = hand.height + _DROP_PALMS * hand.palm
    for prediction in since:
        if not any(r.id == hand.id and r.in_view and r.height < lowest for r in prediction.hands):
            return prediction.time
    return None


def _sets(paths: Sequence[Path]) -> list[Path]:
    return [
        found
        for path in paths
        for found in (
            sorted([*path.rglob("*.npz"), *path.rglob("clips.csv")]) if path.is_dir() else [path]
        )
    ]


def _clips(replay: Replay, path: Path) -> Iterator[Trial]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            delimiter = max(",;\t", key=file.readline().count)
            file.seek(0)
            rows = [
                {
                    (name or "").strip().lower(): str(value or "").strip()
                    for name, value in row.items()
                }
                for row in csv.DictReader(file, delimiter=delimiter, strict=True)
            ]
    except (OSError, UnicodeDecodeError, csv.Error) as error:
        raise SignwireError(f"Cannot read {path} as UTF-8 CSV: {error}") from error
    for row in rows:
        if not {"file", "text"} <= row.keys():
            raise SignwireError(f"{path} must name the columns file and text in its first row")
        if any(row.values()):
            source = f"{row.get('kind') or path.stem} clips".lower()
            moments = replay.video(path.parent / row["file"])
            yield sequence_trial(
                replay, source, row.get("signer", ""), anyascii(row["text"]).lower(), moments
            )
