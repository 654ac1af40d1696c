"""What a new pack says of itself: its card, and its training curves."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from signwire.packs.labels import PALM, THUMB_DOWN
from signwire.packs.pack import Pack
from signwire_training.datasets.examples import Example
from signwire_training.teaching.lesson import Options, Progress
from signwire_training.teaching.staging import CONFUSION, CURVES

_CONTROLS = {PALM: "an open palm ends a word", THUMB_DOWN: "a thumb down deletes"}
_WEAK = 0.8


def summary(pack: Pack, progress: Progress) -> list[str]:
    """A few sentences, for the card and for whoever asked for the pack."""
    manifest = pack.manifest
    hands = "two hands together" if manifest.hands == 2 else "one hand"
    controls = [what for control, what in _CONTROLS.items() if control in manifest.controls]
    lines = [
        f"It reads {hands} with the {manifest.model} model.",
        f"Still signs: {', '.join(manifest.signs) or 'none'}.",
        *([f"Moving signs: {', '.join(pack.moving)}."] if pack.moving else []),
        f"Controls: {'; '.join(['lowering the hand ends a word', *controls])}.",
    ]
    if progress.answers:
        lines.append(
            f"It read {progress.accuracies[-1]:.1%} of {len(progress.answers)} held-out frames "
            f"rightly. They are {progress.held_out}."
        )
        totals = Counter(truth for truth, _ in progress.answers)
        right = Counter(truth for truth, read in progress.answers if truth == read)
        if weak := [f"{x} {right[x] / n:.0%}" for x, n in totals.items() if right[x] < _WEAK * n]:
            lines.append(f"Weakest: {', '.join(sorted(weak))}.")
    return [*lines, *progress.notes]


def card(
    name: str, pack: Pack, examples: Sequence[Example], options: Options, progress: Progress
) -> str:
    counts = Counter(example.take.label for example in examples)
    signers = {example.take.signer for example in examples} - {""}
    start = f", starting from the pack {Path(options.base).name}" if options.base else ""
    charts = [
        f"![{title}]({file})"
        for title, file in (("Training curves", CURVES), ("Confusion matrix", CONFUSION))
        if (pack.folder / file).exists()
    ]
    paragraphs = [
        f"# Model card: the {name} pack",
        "\n".join(f"- {line}" for line in summary(pack, progress)),
        *charts,
        "## Training",
        f"It was trained with {options.optimizer} and seed {options.seed}{start}. "
        f"It learned from {len(examples)} pictures and takes. Named signers: {len(signers)}. "
        "It may read other people less well, and must not stand in for an interpreter.",
        ", ".join(f"{label} ({count})" for label, count in sorted(counts.items())) + ".",
    ]
    if not pack.reads_crops:
        paragraphs += [
            "## Sharing it",
            "`memory.npz` holds altered copies of the landmarks that it learned from, and no "
            "picture. The pack builds on Signwire's `asl` pack, and so on HaGRID, whose licence is "
            "a variant of CC BY-SA 4.0. Pass on that pack's credits and terms with it.",
        ]
    return "\n\n".join(paragraphs) + "\n"


def draw_curves(progress: Progress, path: Path) -> None:
    import matplotlib.figure
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    curves = {"Training loss": progress.losses, "Held-out accuracy": progress.accuracies}
    curves = {title: values for title, values in curves.items() if values}
    figure = matplotlib.figure.Figure((4.5 * len(curves), 3.4), layout="constrained")
    for index, (title, values) in enumerate(curves.items()):
        axes = figure.add_subplot(1, len(curves), index + 1, title=title, xlabel="Epoch")
        axes.plot(range(1, len(values) + 1), values, marker=".")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(alpha=0.3)
        if values is progress.accuracies:
            axes.yaxis.set_major_formatter(PercentFormatter(1))
            axes.set_ylim(min(0.9, min(values) - 0.02), 1.005)
    figure.savefig(path, dpi=100)
