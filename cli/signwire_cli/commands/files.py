"""Commands that work on files, in one process."""

import logging
import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import TypeVar

import click

from signwire.errors import USER_ERROR_STATUS, SignwireError
from signwire.messages import Word
from signwire.settings import Settings
from signwire_cli.options import READING, json_flag, with_settings
from signwire_cli.output import print_json, shown, subtitles, word_fields

_Item = TypeVar("_Item")
_PATH = click.Path(path_type=Path)
_files = click.argument("files", nargs=-1, required=True, type=_PATH)


@click.command()
@_files
@json_flag
@click.option("--subtitles", "form", type=click.Choice(["srt", "vtt"]), help="Print subtitles.")
@with_settings(*READING)
def transcribe(settings: Settings, files: list[Path], as_json: bool, form: str | None) -> None:
    """Read videos or .npz recordings at full speed."""
    from signwire.recordings import read_recording
    from signwire.video.reading import check_video
    from signwire_training.replay import Replay, spoken_text, take_moments

    if form and (as_json or len(files) > 1 or _is_recording(files[0])):
        raise SignwireError("--subtitles takes one video, and cannot go with --json")
    replay = Replay(settings)

    def report(words: list[Word], path: Path, **take: int) -> None:
        name = click.format_filename(path)
        if as_json:
            fields = [word_fields(word) for word in words]
            print_json({"file": name, **take, "text": spoken_text(words), "words": fields})
        elif form:
            click.echo("\n".join(subtitles(words, form)))
        else:
            label = f"{name}#{take['take']}: " if take else f"{name}: " if len(files) > 1 else ""
            click.echo(label + " ".join(map(shown, words)))

    def read(path: Path) -> None:
        if _is_recording(path):
            for index, take in enumerate(read_recording(path)):
                report(replay.words(take_moments(take)), path, take=index)
        else:
            check_video(path)
            report(replay.words(_with_progress(replay.video(path), path.name)), path)

    if not all(map(_is_recording, files)):
        _ = replay.tracker  # A failed download is one fault, not one for each file.
    _for_each(files, read)


@click.command()
@_files
@json_flag
@with_settings("tracker", "alphabet", "models")
def classify(settings: Settings, files: list[Path], as_json: bool) -> None:
    """Name the handshape in each picture."""
    from signwire.hands.tracking import open_tracker
    from signwire.packs.cropping import still_crop
    from signwire.packs.pack import load_pack
    from signwire.video.pictures import read_picture
    from signwire_classifier.reader import open_reader

    pack = load_pack(settings.alphabet)
    reader, tracker, manifest = open_reader(pack), open_tracker(settings), pack.manifest

    def read(path: Path) -> None:
        image = read_picture(path)
        hands = [hand.landmarks for hand in tracker.find(image)]
        crop = still_crop(image, hands, manifest.hands, manifest.whole_pictures)
        label, confidence = reader.name(hands, crop)
        name = click.format_filename(path)
        if as_json:
            print_json({"file": name, "label": label, "confidence": round(confidence, 3)})
        else:
            click.echo(f"{name}: {label} ({confidence:.0%})" if label else f"{name}: no hand")

    _for_each(files, read)


@click.command()
@_files
@click.option(
    "-o", "--output", required=True, metavar="PATH", help="A file, or a folder for several."
)
@with_settings("cover", "models")
def censor(settings: Settings, files: list[Path], output: str) -> None:
    """Copy videos or pictures with any raised middle finger covered."""
    from signwire_cli.censoring import FileCensor, Targets

    targets, copier = Targets(files, output), FileCensor(settings)

    def copy(source: Path) -> None:
        target = targets.of(source)
        click.echo(f"{click.format_filename(target)}: {copier.copy(source, target)}")

    _for_each(files, copy)


@click.command()
@click.argument("text")
@click.option(
    "-o", "--output", required=True, type=_PATH, help="An .mp4, .mov, .mkv or .webm file."
)
@click.option("--pace", type=float, help="Letters a second.  [default: 1.5]")
@click.option("--left-handed", is_flag=True)
def spell(text: str, output: Path, pace: float | None, left_handed: bool) -> None:
    """Make a video of a rendered hand that fingerspells TEXT."""
    from signwire.hands import rendering
    from signwire.video.writing import write_video

    fps, pace = 30, rendering.DEFAULT_LETTERS_PER_S if pace is None else pace
    footage = rendering.spell(text, fps=fps, letters_per_s=pace, left_handed=left_handed)
    write_video(output, _with_progress(footage, output.name), fps)


@click.command()
@_files
@json_flag
@click.option("--by", type=click.Choice(["source", "signer"]), default="source", show_default=True)
@click.option("--confusion", type=_PATH, help="Draw the still letters' confusion matrix here.")
@click.option("--names-from", type=_PATH, help="A training folder from which to make up names.")
@with_settings(*READING)
def evaluate(
    settings: Settings,
    files: list[Path],
    as_json: bool,
    by: str,
    confusion: Path | None,
    names_from: Path | None,
) -> None:
    """Measure a pack on labelled recordings, lists of clips, pictures or Sign Language MNIST."""
    from signwire_training.evaluation import report
    from signwire_training.evaluation.figures import figures
    from signwire_training.evaluation.names import name_trials
    from signwire_training.evaluation.trials import run_trials
    from signwire_training.replay import Replay

    replay = Replay(settings)
    runs = chain(run_trials(replay, files), name_trials(replay, names_from) if names_from else ())
    trials = list(_with_progress(runs, "Evaluating", "items"))
    if not (rows := figures(trials, by)):
        raise SignwireError("Found nothing that is labelled with this pack's letters")
    if as_json:
        for row in rows:
            print_json(row)
    else:
        click.echo(report.table(rows))
    if confusion:
        report.draw_confusion([(t.truth, t.read) for t in trials if t.still], confusion)


def _is_recording(path: Path) -> bool:
    return path.suffix.lower() == ".npz"


def _with_progress(items: Iterable[_Item], title: str, unit: str = "frames") -> Iterable[_Item]:
    from tqdm import tqdm

    return tqdm(items, title, unit=f" {unit}", leave=False, delay=1, disable=None)


def _for_each(files: Sequence[Path], read: Callable[[Path], None]) -> None:
    """One bad file is reported, and the rest go on."""
    failed = False
    for path in files:
        try:
            read(path)
        except SignwireError as error:
            logging.error("%s", error)
            failed = True
    if failed:
        sys.exit(USER_ERROR_STATUS)


COMMANDS = [transcribe, classify, censor, spell, evaluate]
