"""Floors under the model card's figures, on real people whom the models never saw."""

import csv

import pytest

from signwire_training.evaluation.figures import figures
from signwire_training.evaluation.names import name_trials
from signwire_training.evaluation.trials import run_trials
from signwire_training.replay import spoken_text


@pytest.fixture
def measure(replay, data):
    def measured(*names):
        trials = list(run_trials(replay, [data / "dev/asl" / name for name in names]))
        return {figure.measure: figure.value for figure in figures(trials, "source")}

    return measured


def test_still_letters(measure):
    assert measure("poses")["Still letters right"] >= 0.90


def test_slow_words(measure):
    assert measure("words/arun_words.npz", "words/sakura_words.npz")["Character error"] <= 0.05


def test_fluent_words(measure):
    measured = measure("words/wlasl_words.npz", "words/deafining_words.npz")
    assert measured["Character error"] <= 0.15
    assert measured["Drop to word, slowest"] < 0.6


def test_j_and_z(measure):
    measured = measure("takes")
    assert measured["J and Z takes found"] >= 0.90
    assert measured["I and D takes read as J or Z"] < 0.03


def test_slow_and_idle_clips_through_the_tracker(replay, data):
    folder = data / "dev/clips"
    with (folder / "clips.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["kind"] in ("slow", "idle")]
    right = [
        (r["kind"], spoken_text(replay.words(replay.video(folder / r["file"]))) == r["text"])
        for r in rows
    ]
    assert right.count(("slow", True)) >= 6
    assert right.count(("idle", True)) == 4


def test_made_up_names_are_mostly_left_alone(replay, data):
    """A sample, too small to hold to the card's figure."""
    trials = [
        trial for _, trial in zip(range(60), name_trials(replay, data / "train"), strict=False)
    ]
    (changed,) = [f for f in figures(trials, "source") if f.measure == "Clear names changed"]
    assert changed.items > 25
    assert changed.value < 0.07
