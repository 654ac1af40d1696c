"""Adapts the asl pack to each of several people, and measures the gain and the forgetting.

python benchmarks/adapting.py DATA/dev/asl

Each pack learns from a person's first examples of a letter, is tested on the rest, and is deleted.
"""

import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import click
import numpy as np

from signwire.recordings import read_recording, write_recording
from signwire.settings import Settings
from signwire_training.evaluation.figures import figures
from signwire_training.evaluation.trials import run_trials
from signwire_training.replay import Replay
from signwire_training.teaching.lesson import Options
from signwire_training.teaching.train import train_pack

# How many examples of each letter are learned from: two takes of two seconds, or eight stills.
PEOPLE = {
    "takes/jacksoncamp": 2,
    "takes/limzhiyu": 2,
    "poses/adi3220": 8,
    "poses/akash": 8,
    "poses/kingdavidko": 8,
    "poses/vashuag": 8,
}


def errors(replay: Replay, path: Path) -> Counter[str]:
    return Counter(trial.truth for trial in run_trials(replay, [path]) if trial.read != trial.truth)


def on_others(replay: Replay, dev: Path, person: str) -> str:
    stills = [path for path in sorted(dev.glob("poses/*.npz")) if path.stem != person]
    trials = list(run_trials(replay, [*stills, dev / "words"]))
    values = {figure.measure: figure.value for figure in figures(trials, "source")}
    return f"{values['Still letters right']:.1%}, {values['Character error']:.1%}"


def measure(dev: Path, name: str, count: int, scratch: Path) -> None:
    by_letter = defaultdict(list)
    for take in read_recording(dev / f"{name}.npz"):
        by_letter[take.label].append(take)
    unseen, lesson, person = scratch / "unseen.npz", scratch / "lesson.npz", Path(name).name
    tests = [take for takes in by_letter.values() for take in takes[count:]]
    write_recording(unseen, tests)
    plain = Replay(Settings())
    before, others_before = errors(plain, unseen), on_others(plain, dev, person)
    worst = max(sorted(set(by_letter) - set("jz")), key=before.__getitem__)
    for letters in (list(by_letter), [worst]):
        write_recording(lesson, [take for x in letters for take in by_letter[x][:count]])
        start = time.process_time()
        train_pack([lesson], scratch / "pack", Options(base="asl"), Settings())
        seconds = time.process_time() - start
        adapted = Replay(Settings(alphabet=str(scratch / "pack")))
        after = errors(adapted, unseen)
        taught = np.array([sum(each[x] for x in letters) for each in (before, after)])
        untaught = np.array([before.total(), after.total()]) - taught
        click.echo(
            f"| {person} | {'all' if len(letters) > 1 else worst} | {len(tests)} "
            f"| {taught[0]} → {taught[1]} | {untaught[0]} → {untaught[1]} "
            f"| {others_before} → {on_others(adapted, dev, person)} | {seconds:.0f} |"
        )


@click.command()
@click.argument("dev", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(dev: Path) -> None:
    click.echo(
        "| Person | Taught | Unseen | Errors, taught letters | Errors, the rest "
        "| Others' stills right, character error | CPU s |\n" + "|---" * 7 + "|"
    )
    for name, count in PEOPLE.items():
        with tempfile.TemporaryDirectory() as scratch:
            measure(dev, name, count, Path(scratch))


if __name__ == "__main__":
    main()
