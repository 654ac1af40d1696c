"""Commands that work on files."""

import logging
import sys
from functools import partial
from itertools import chain
from pathlib import Path

import click

from signwire.errors import USER_ERROR_STATUS, SignwireError
from signwire.settings import Settings
from signwire_cli.options import READING, json_flag, with_settings
from signwire_cli.output import print_json

_PATH = click.Path(path_type=Path)
_files = click.argument("files", nargs=-1, required=True, type=_PATH)


@click.command()
@_files
@json_flag
@click.option("--subtitles", "form", type=click.Choice(["srt", "vtt"]), help="Print subtitles.")
@with_settings(*READING)
def transcribe(settings: Settings, files: list[Path], as_json: bool, form: str | None) -> None:
    """Read videos or .npz recordings at full speed."""
    from signwire.recordings import is_recording
    from signwire_cli.batches.sharing import cores_for_each
    from signwire_cli.batches.terminal import print_each
    from signwire_cli.batches.transcribing import Transcriber

    if form and (as_json or len(files) > 1 or is_recording(files[0])):
        raise SignwireError("--subtitles takes one video, and cannot go with --json")
    form = form or ("json" if as_json else "named" if len(files) > 1 else "plain")
    has_videos = not all(map(is_recording, files))
    make_job = partial(Transcriber, settings, form, has_videos, cores_for_each(files))
    _exit_unless(print_each("Transcribing", make_job, files))


@click.command()
@_files
@json_flag
@with_settings("tracker", "alphabet", "models")
def classify(settings: Settings, files: list[Path], as_json: bool) -> None:
    """Name the handshape in each picture."""
    from signwire_cli.batches.classifying import PictureClassifier
    from signwire_cli.batches.terminal import print_each

    _exit_unless(print_each("Classifying", partial(PictureClassifier, settings, as_json), files))


@click.command()
@_files
@click.option(
    "-o", "--output", required=True, metavar="PATH", help="A file, or a folder for several."
)
@with_settings("cover", "models")
def censor(settings: Settings, files: list[Path], output: str) -> None:
    """Copy videos or pictures with any raised middle finger covered."""
    from signwire_cli.batches.censoring import Copy, FileCensor, Targets
    from signwire_cli.batches.sharing import cores_for_each
    from signwire_cli.batches.terminal import print_each

    targets, copies = Targets(files, output), []
    for source in files:
        try:
            copies.append(Copy(source, targets.of(source)))
        except SignwireError as error:
            logging.error("%s", error)
    make_job = partial(FileCensor, settings, cores_for_each(copies))
    _exit_unless(bool(copies) and print_each("Censoring", make_job, copies))
    _exit_unless(len(copies) == len(files))


@click.command()
@click.argument("text")
@click.option(
    "-o", "--output", required=True, type=_PATH, help="An .mp4, .mov, .mkv, .webm or .gif file."
)
@click.option("--pace", type=float, help="Letters a second.  [default: 1.5]")
@click.option("--left-handed", is_flag=True)
def spell(text: str, output: Path, pace: float | None, left_handed: bool) -> None:
    """Make a video of a rendered hand that fingerspells TEXT."""
    from signwire.hands import rendering
    from signwire_cli.batches.spelling import write_footage

    pace = rendering.DEFAULT_LETTERS_PER_S if pace is None else pace
    write_footage(output, rendering.spell(text, letters_per_s=pace, left_handed=left_handed))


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
    from tqdm import tqdm

    from signwire_training.evaluation import report
    from signwire_training.evaluation.figures import figures
    from signwire_training.evaluation.names import name_trials
    from signwire_training.evaluation.trials import run_trials
    from signwire_training.replay import Replay

    replay = Replay(settings)
    runs = chain(run_trials(replay, files), name_trials(replay, names_from) if names_from else ())
    trials = list(tqdm(runs, "Evaluating", unit=" items", leave=False, delay=1, disable=None))
    if not (rows := figures(trials, by)):
        raise SignwireError("Found nothing that is labelled with this pack's letters")
    if as_json:
        for row in rows:
            print_json(row)
    else:
        click.echo(report.table(rows))
    if confusion:
        report.draw_confusion([(t.truth, t.read) for t in trials if t.still], confusion)


def _exit_unless(all_went_well: bool) -> None:
    if not all_went_well:
        sys.exit(USER_ERROR_STATUS)


COMMANDS = [transcribe, classify, censor, spell, evaluate]
