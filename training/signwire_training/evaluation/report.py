"""Figures as a table, and still letters as a confusion matrix."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from signwire.errors import SignwireError
from signwire.packs.labels import NOT_LETTERS
from signwire_training.evaluation.figures import Figure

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


def draw_confusion(answers: Sequence[tuple[str, str]], path: Path) -> None:
    """Each answer is the truth, and what was read."""
    import matplotlib.figure

    signs = {truth for truth, _ in answers}
    pairs = [
        (truth, read if read in signs or read not in ("", *NOT_LETTERS) else "-")
        for truth, read in answers
    ]
    if not pairs:
        raise SignwireError("There are no still letters, so there is no confusion matrix to draw")
    truths = sorted({truth for truth, _ in pairs})
    reads = truths + sorted({read for _, read in pairs} - set(truths))
    counts = np.zeros((len(truths), len(reads)))
    for truth, read in pairs:
        counts[truths.index(truth), reads.index(read)] += 1
    percents = 100 * counts / counts.sum(axis=1, keepdims=True)

    side = np.clip(2.5 + 0.22 * len(reads), 4.5, 20)
    figure = matplotlib.figure.Figure((side, 0.95 * side), layout="constrained")
    axes = figure.subplots()
    axes.imshow(np.sqrt(percents), cmap="Blues", vmin=0, vmax=10)
    for row, column in np.argwhere(percents >= 1):
        percent = percents[row, column]
        colour = "white" if percent > 40 else "black"
        axes.text(column, row, f"{percent:.0f}", ha="center", va="center", size=7, color=colour)
    axes.set_xticks(range(len(reads)), [read.upper() for read in reads], parse_math=False)
    axes.tick_params("x", labelrotation=90 if max(map(len, reads)) > 2 else 0)
    axes.set_yticks(range(len(truths)), [truth.upper() for truth in truths], parse_math=False)
    axes.set(xlabel="Read as (- is no sign)", ylabel="Sign", title="Still signs, % of each row")
    try:
        # A label in a script that the font lacks is drawn as boxes, and the chart still serves.
        with warnings.catch_warnings(category=UserWarning, action="ignore"):
            figure.savefig(path, dpi=100)
    except (OSError, ValueError) as error:
        raise SignwireError(f"Cannot write {path}: {error}") from error
