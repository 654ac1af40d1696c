"""Figures as a table, and still letters as a confusion matrix."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from signwire.errors import SignwireError
from signwire_training.evaluation.figures import Figure
from signwire_training.evaluation.trials import Trial

_FORMATS = {"share": "{:.1%}", "count": "{:.0f}", "s": "{:.2f} s"}


def table(figures: Sequence[Figure]) -> str:
    lines, measure = [], None
    width = max(len(figure.group) for figure in figures)
    for figure in figures:
        if figure.measure != measure:
            lines.append(measure := figure.measure)
        value = _FORMATS[figure.unit].format(figure.value)
        lines.append(f"  {figure.group:<{width}} {value:>8}  of {figure.items}")
    return "\n".join(lines)


def draw_confusion(trials: Sequence[Trial], path: Path) -> None:
    import matplotlib.figure

    pairs = [
        (trial.truth, trial.read if len(trial.read) == 1 else "-")
        for trial in trials
        if trial.still
    ]
    if not pairs:
        raise SignwireError("There are no still letters, so there is no confusion matrix to draw")
    truths = sorted({truth for truth, _ in pairs})
    reads = truths + sorted({read for _, read in pairs} - set(truths))
    counts = np.zeros((len(truths), len(reads)))
    for truth, read in pairs:
        counts[truths.index(truth), reads.index(read)] += 1
    percents = 100 * counts / counts.sum(axis=1, keepdims=True)

    figure = matplotlib.figure.Figure((8, 7.6), layout="constrained")
    axes = figure.subplots()
    axes.imshow(np.sqrt(percents), cmap="Blues", vmin=0, vmax=10)
    for row, column in np.argwhere(percents >= 1):
        percent = percents[row, column]
        colour = "white" if percent > 40 else "black"
        axes.text(column, row, f"{percent:.0f}", ha="center", va="center", size=7, color=colour)
    axes.set_xticks(range(len(reads)), [read.upper() for read in reads])
    axes.set_yticks(range(len(truths)), [truth.upper() for truth in truths])
    axes.set(
        xlabel="Read as (- is no letter)", ylabel="Letter", title="Still letters, % of each row"
    )
    try:
        figure.savefig(path, dpi=100)
    except (OSError, ValueError) as error:
        raise SignwireError(f"Cannot write {path}: {error}") from error
