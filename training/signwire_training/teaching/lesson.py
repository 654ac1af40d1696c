"""What goes into the training of a pack's model, and what comes out."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from signwire.arrays import Flags, Floats, Integers
from signwire.errors import SignwireError
from signwire.packs.labels import REST
from signwire.packs.manifest import Model
from signwire_training.datasets.examples import Example
from signwire_training.teaching.mlp import Optimizer

_HELD_OUT_SHARE = 0.2
_LEAST_SIGNERS = 3  # With fewer, to hold one out is to lose half of what there is to learn.
_MOST_NAMED = 10

_log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Options:
    model: Model = "mlp"
    base: str | None = None  # The name or path of a landmark pack to start from.
    optimizer: Optimizer = "adam"
    size: int | None = None  # The side of the cnn's input, in pixels.
    hands: int | None = None  # How many are read together. By default the examples decide.
    moving: Sequence[str] = ()  # Labels to learn as moving, whatever their takes look like.
    still: Sequence[str] = ()
    seed: int = 0


@dataclass(frozen=True)
class Rows:
    """One row for each frame that is learned from or tested on."""

    labels: np.ndarray
    signers: np.ndarray
    test: Flags  # The dataset sets these aside, and nothing may learn from them.

    @classmethod
    def of(cls, examples: Sequence[Example], counts: Sequence[int]) -> "Rows":
        return cls(
            np.repeat(np.array([each.take.label for each in examples], str), counts),
            np.repeat(np.array([each.take.signer for each in examples], str), counts),
            np.repeat(np.array([each.item.test for each in examples], bool), counts),
        )

    def hold_out(self, rng: np.random.Generator) -> tuple[Flags, str]:
        """The rows to measure on, and what they are, in words."""
        if self.test.any():
            return self.test, "the dataset's test part"
        held, names = self.test.copy(), list[str]()
        signers = sorted(set(self.signers) - {""})
        for signer in rng.permutation(signers) if len(signers) >= _LEAST_SIGNERS else ():
            more = held | (self.signers == signer)
            share = max(more.mean(), (len(names) + 1) / len(signers))
            room = share <= _HELD_OUT_SHARE or (not names and share < 0.5)
            if room and set(self.labels[~more]) == set(self.labels):
                held, names = more, [*names, signer]
        if names:
            return held, f"{len(names)} of {len(signers)} signers"
        for label in np.unique(self.labels):
            rows: Integers = np.flatnonzero(self.labels == label)
            held[rows[len(rows) - int(len(rows) * _HELD_OUT_SHARE) :]] = True
        return (
            held,
            "each sign's last fifth, from hands that it has seen",
        )


@dataclass
class Progress:
    """How training went. The accuracies are one an epoch, and absent if nothing was held out."""

    held_out: str = ""
    losses: list[float] = field(default_factory=list)
    accuracies: list[float] = field(default_factory=list)
    answers: list[tuple[str, str]] = field(default_factory=list)  # The truth, and what was read.
    notes: list[str] = field(default_factory=list)

    def measure(self, truths: np.ndarray, shapes: Sequence[str], probabilities: Floats) -> None:
        if len(truths):
            read = np.array(shapes)[probabilities.argmax(axis=1)]
            self.accuracies.append(float((read == truths).mean()))
            self.answers = list(zip(truths.tolist(), read.tolist(), strict=True))

    def note_unused(self, examples: Sequence[Example], frames: Sequence[int], why: str) -> None:
        """Names and counts the examples that gave no frame. A class must not be left empty."""
        counted = list(zip(examples, frames, strict=True))
        learned = {each.take.label for each, count in counted if count and not each.item.test}
        wanted = {each.take.label for each, count in counted if count or each.take.label != REST}
        if empty := sorted(wanted - learned):
            tested = any(count for each, count in counted if each.take.label == empty[0])
            cause = "it is only in the test part" if tested else f"its examples have {why}"
            raise SignwireError(f"The class {empty[0]} is empty: {cause}")
        unused = [each.item.path for each, count in counted if not count]
        for path in list(dict.fromkeys(unused))[:_MOST_NAMED]:
            _log.warning("Left out an example with %s: %s", why, path)
        if unused:
            self.notes.append(f"Examples left out because they have {why}: {len(unused)}.")

    def drop_controls(self, clashes: Mapping[str, str], rows: Rows) -> None:
        """Notes each control that gives way to a sign. One that was taught cannot."""
        for control, sign in clashes.items():
            if control in rows.labels:
                raise SignwireError(
                    f"The sign {sign} looks like the control {control}: leave one of them out"
                )
            self.notes.append(f"The control {control} is off, because {sign} looks like it.")
