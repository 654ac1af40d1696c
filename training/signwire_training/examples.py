"""Made-up performances as the examples that the phase and stroke networks learn from."""

import itertools
import string
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from signwire.arrays import Floats, Integers
from signwire.hands.window import resample
from signwire.packs.features import LAG_S, RATE_HZ, TAPS
from signwire.packs.labels import BETWEEN, PALM, REPEAT, REST, THUMB_DOWN
from signwire.packs.strip import LEAST_REACH_PALMS, STRIP_TIMES_S, reach
from signwire.recordings import read_recording
from signwire_training.signer import Repertoire, Signer
from signwire_training.strokes import MOVING_LETTERS, RealStrokes
from signwire_training.timeline import Performance

PHASES = ["held", BETWEEN, REPEAT, REST]
# Words are random, so that no network learns English. J and Z, and what is taken for them, are
# drawn more often than the rest.
_LETTERS = list(string.ascii_lowercase + "aeiou" + "jzidpg")
_DOUBLED_SHARE = 0.12
# A stroke is "none" until this share of it is drawn, and the letter from the second share on.
_UNDRAWN_TO_DRAWN = {"j": (0.45, 0.75), "z": (0.6, 0.85)}


def performances(
    repertoire: Repertoire,
    strokes: RealStrokes,
    idle: list[Performance],
    rng: np.random.Generator,
    doodles: float = 0,
) -> Iterator[Performance]:
    """An endless mix of words, controls, hands that spell nothing, and a share of doodles."""
    while True:
        signer, kind = Signer(repertoire, strokes, rng), rng.random()
        if kind < 0.05:
            made = _replayed(idle[rng.integers(len(idle))], rng)
        elif kind < 0.15:
            made = signer.idle().film(rng)
        elif kind < 0.21:
            made = signer.control(str(rng.choice([PALM, THUMB_DOWN]))).film(rng)
        elif kind < 0.21 + doodles:
            made = signer.doodle().film(rng)
        else:
            letters = rng.choice(_LETTERS, rng.integers(1, 7))
            word = "".join(letter * (1 + (rng.random() < _DOUBLED_SHARE)) for letter in letters)
            made = signer.spell(word).film(rng)
        if np.isfinite(made.points).any():
            yield made


def load_idle(train: Path) -> list[Performance]:
    """Real takes that spell nothing, with each source about equally often."""
    paths = sorted(itertools.chain(train.glob("asl/idle/*.npz"), train.glob("asl/takes/*.npz")))
    idle: list[Performance] = []
    for path in paths:
        takes = [take for take in read_recording(path) if not take.label]
        idle += [
            Performance(take.fps, take.xyz[:, 0, :, :2], np.full(len(take.xyz), REST), [])
            for take in itertools.islice(itertools.cycle(takes), 300)
        ]
    return idle


def _replayed(real: Performance, rng: np.random.Generator) -> Performance:
    camera = np.diag([rng.choice([-1, 1]), 1]) + rng.normal(0, 0.12, (2, 2))
    points = (real.points @ camera).astype(np.float32)
    return Performance(real.fps * rng.uniform(0.7, 1.4), points, real.labels, [])


def phase_examples(made: Performance, rng: np.random.Generator) -> tuple[Floats, Floats, Integers]:
    """Landmarks and visibility at each tap, and the phase, for some moments of a performance."""
    times = np.arange(len(made.points)) / made.fps
    # A long hold gives no more examples than a short one does.
    runs = np.concatenate([[0], np.cumsum(made.labels[1:] != made.labels[:-1])])
    run_s = np.bincount(runs)[runs] / made.fps
    chance = np.minimum(1, 0.35 / run_s) ** 0.7 * 12 / made.fps
    near_hand = np.convolve(np.isfinite(made.points[:, 0, 0]), np.ones(7))[3:-3] > 0
    chosen = np.flatnonzero((rng.random(len(times)) < chance) & near_hand)
    points, in_view = resample(times, made.points, times[chosen, None] + TAPS / RATE_HZ)
    phases = [PHASES.index(label) if label in PHASES else 0 for label in made.labels[chosen]]
    return points, in_view, np.array(phases, int)


def stroke_examples(made: Performance, rng: np.random.Generator) -> tuple[Floats, Integers]:
    """Landmarks for strips, and which moving letter each has just drawn, with "none" last."""
    times = np.arange(len(made.points)) / made.fps
    none = len(MOVING_LETTERS)
    targets, chance = np.full(len(times), none), np.full(len(times), 2 / made.fps)
    for letter, start, end, held_until in made.strokes:
        drawn = (times - start) / (end - start)
        undrawn, complete = _UNDRAWN_TO_DRAWN[letter]
        finished = (drawn > complete) & (times < held_until + LAG_S)
        chance[(drawn > 0) & (times < held_until + 0.7)] *= 2.5
        chance[(drawn > undrawn) & (times < held_until + LAG_S + 0.04)] = 0
        targets[finished] = MOVING_LETTERS.index(letter)
        chance[finished] = 4 / max(finished.sum(), 1)
    chosen = np.flatnonzero(rng.random(len(times)) < chance)
    points, _ = resample(times, made.points, times[chosen, None, None] + STRIP_TIMES_S)
    moved = reach(points) >= LEAST_REACH_PALMS
    return points[moved], targets[chosen[moved]]
