"""Names that no English word list has, spelled slowly by a made-up signer."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import wordfreq
from anyascii import anyascii

from signwire.recordings import Take
from signwire_training.bank import POINT, SHAPES, load_bank
from signwire_training.evaluation.trials import Trial, sequence_trial
from signwire_training.replay import Replay, take_moments
from signwire_training.signer import Signer
from signwire_training.strokes import load_strokes
from signwire_training.variation import make_repertoire

SOURCE = "made-up names"
# Other languages' words are spelled as foreign names are, and many lie one letter from English.
_LANGUAGES = ["fi", "fil", "hu", "id", "is", "it", "lt", "pl", "sv", "tr"]
_FROM_EACH = 50
_LETTERS_PER_S, _FPS, _PALM_PX = 1.2, 30, 100


def name_trials(replay: Replay, train: Path) -> Iterator[Trial]:
    rng = np.random.default_rng(3)
    repertoire = make_repertoire(load_bank(train), [*SHAPES, POINT], rng)
    strokes = load_strokes(train)
    for name in _unknown_names(rng):
        made = Signer(repertoire, strokes, rng, _LETTERS_PER_S).spell(name).film(rng, _FPS)
        xyz = np.pad(made.points * _PALM_PX, ((0, 0), (0, 0), (0, 1)))[:, None]
        yield sequence_trial(replay, SOURCE, SOURCE, name, take_moments(Take(xyz, name, "", _FPS)))


def _unknown_names(rng: np.random.Generator) -> Iterator[str]:
    english = set(wordfreq.iter_wordlist("en"))
    for language in _LANGUAGES:
        words = sorted({anyascii(word).lower() for word in wordfreq.top_n_list(language, 5000)})
        unknown = [w for w in words if w.isalpha() and 4 <= len(w) <= 8 and w not in english]
        yield from map(str, rng.choice(unknown, _FROM_EACH, replace=False))
