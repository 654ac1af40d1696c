"""Trials to figures, for each group and over all."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from signwire_training.evaluation import names
from signwire_training.evaluation.trials import Trial

ALL = "all"
_MOVING, _LOOK_ALIKE = {"j", "z"}, {"i", "d"}


@dataclass(frozen=True)
class Figure:
    measure: str
    group: str
    value: float
    unit: str  # "share", "count" or "s".
    items: int


@dataclass(frozen=True)
class _Measure:
    name: str
    applies: Callable[[Trial], bool]
    value: Callable[[Sequence[Trial]], float]
    unit: str = "share"
    mean_of_groups: bool = False


def _share(test: Callable[[Trial], bool]) -> Callable[[Sequence[Trial]], float]:
    return lambda trials: sum(map(test, trials)) / len(trials)


def _character_error(trials: Sequence[Trial]) -> float:
    edits = sum(Levenshtein.distance(trial.read, trial.truth) for trial in trials)
    return edits / sum(len(trial.truth) for trial in trials)


def _delay(percentile: int) -> Callable[[Sequence[Trial]], float]:
    return lambda trials: float(np.percentile([s for t in trials for s in t.delays_s], percentile))


def _is_take(trial: Trial) -> bool:
    return not trial.still and len(trial.truth) == 1


def _is_word(trial: Trial) -> bool:
    return not trial.still and len(trial.truth) > 1 and trial.source != names.SOURCE


def _is_clear_name(trial: Trial) -> bool:
    return trial.source == names.SOURCE and [w.spelled for w in trial.words] == [trial.truth]


def _is_moving(trial: Trial) -> bool:
    return _is_take(trial) and trial.truth in _MOVING


_exact = _share(lambda trial: trial.read == trial.truth)
_MEASURES = [
    _Measure("Still letters right", lambda t: t.still, _exact, mean_of_groups=True),
    _Measure("Character error", _is_word, _character_error),
    _Measure("Words exact", _is_word, _exact),
    _Measure("Still-letter takes exact", lambda t: _is_take(t) and not _is_moving(t), _exact),
    _Measure("J and Z takes found", _is_moving, _share(lambda t: t.truth in t.read)),
    _Measure("J and Z takes exact", _is_moving, _exact),
    _Measure(
        "I and D takes read as J or Z",
        lambda t: _is_take(t) and t.truth in _LOOK_ALIKE,
        _share(lambda t: not _MOVING.isdisjoint(t.read)),
    ),
    _Measure(
        "Words spoken when idle",
        lambda t: not t.truth,
        lambda trials: sum(len(t.read.split()) for t in trials),
        "count",
    ),
    _Measure("Clear names changed", _is_clear_name, _share(lambda t: t.words[0].text != t.truth)),
    _Measure("Drop to word, median", lambda t: _is_word(t) and bool(t.delays_s), _delay(50), "s"),
    _Measure("Drop to word, slowest", lambda t: _is_word(t) and bool(t.delays_s), _delay(100), "s"),
]


def figures(trials: Sequence[Trial], by: str) -> list[Figure]:
    """`by` is "source" or "signer"."""
    rows: list[Figure] = []
    for measure in _MEASURES:
        chosen = list(filter(measure.applies, trials))
        groups = defaultdict(list)
        for trial in chosen:
            groups[getattr(trial, by)].append(trial)
        values = {name: measure.value(group) for name, group in sorted(groups.items())}
        rows += [
            Figure(measure.name, n, v, measure.unit, len(groups[n])) for n, v in values.items()
        ]
        if len(groups) > 1:
            mean = sum(values.values()) / len(values)
            overall = mean if measure.mean_of_groups else measure.value(chosen)
            rows.append(Figure(measure.name, ALL, overall, measure.unit, len(chosen)))
    return rows
