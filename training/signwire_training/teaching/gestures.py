"""Teaches the gesture network moving signs, from a few takes and many made-up movements."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d

from signwire.arrays import Floats
from signwire.hands.geometry import palm_centre, palm_length
from signwire.hands.window import resample
from signwire.packs.features import RATE_HZ
from signwire.packs.gestures import GESTURE_MIRROR, GESTURE_TIMES_S, SAMPLES, gesture_features
from signwire_training.bank import POINT
from signwire_training.joints import to_poses
from signwire_training.signer import Signer
from signwire_training.strokes import MOVING_LETTERS
from signwire_training.teaching.augmentation import varied
from signwire_training.teaching.likeness import ALIKE, distances, general_knowledge
from signwire_training.teaching.mlp import Batch, Mlp, Optimizer
from signwire_training.teaching.movement import extent, travel

EPOCHS = 24
_MADE, _BATCH = 8000, 128
_SIGN_SHARE = 0.3
_PERFORMANCES, _WINDOWS_EACH = 800, 15
# A path this many times as long as it is wide goes to and fro, and a second of it is the sign.
_REPEATING = 3.5
_EVEN = np.linspace(0, 1, SAMPLES)


def centred(path: Floats) -> Floats:
    scaled: Floats = (path - palm_centre(path).mean(axis=0)) / np.median(palm_length(path))
    return scaled


def teach_gestures(
    network: Mlp,
    paths: Mapping[str, Sequence[Floats]],
    stills: Floats,
    letters: Sequence[str],
    optimizer: Optimizer,
    rng: np.random.Generator,
) -> Iterator[float]:
    """Yields each epoch's loss. `stills` are (n, 1, 21, 3) hands of every kind.

    `letters` are the ASL letters whose spelling must not be taken for one of these signs.
    """
    signs = [[_Sign(path, stills, rng) for path in takes] for takes in paths.values()]
    hands = varied(stills, rng, 0.7)[:, 0, :, :2]
    made, targets = [], []
    for _ in range(_MADE):
        label, chance = int(rng.integers(len(signs))), rng.random()
        sign = signs[label][rng.integers(len(signs[label]))]
        if chance < _SIGN_SHARE:
            made.append(sign.whole())
        elif chance < 0.5:
            made.append(sign.spoiled())
        else:
            made.append(_anything_else(hands, sign.path, rng))
        targets.append(label if chance < _SIGN_SHARE else len(signs))
    spelling = list(_spelling(letters, rng))
    made, targets = made + spelling, targets + [len(signs)] * len(spelling)
    windows, wanted = np.array(made, np.float32), np.eye(len(signs) + 1)[targets]

    def batch() -> Batch:
        rows = rng.integers(len(windows), size=_BATCH)
        return gesture_features(_filmed(windows[rows], rng)), wanted[rows]

    return network.fit(batch, EPOCHS, optimizer)


def gesture_network(signs: int, rng: np.random.Generator) -> Mlp:
    return Mlp.random(GESTURE_MIRROR, signs + 1, rng)


class _Sign:
    """Windows of `SAMPLES` moments, cut from one take."""

    def __init__(self, path: Floats, stills: Floats, rng: np.random.Generator) -> None:
        self.path, self._rng = path, rng
        self._gone = travel(path) + 1e-3 * np.arange(len(path))
        self._repeats = self._gone[-1] > _REPEATING * extent(path)
        apart = distances(stills, np.pad(path, ((0, 0), (0, 0), (0, 1))))
        self._unlike = stills[apart >= min(1.5 * ALIKE, float(np.median(apart))), 0, :, :2]

    def whole(self) -> Floats:
        """The sign, nearly or just finished."""
        rng = self._rng
        first, last = self._moment(rng.uniform(0, 0.15)), self._moment(rng.uniform(0.8, 1))
        if self._repeats and last - first > RATE_HZ and rng.random() < 0.6:
            length = rng.uniform(RATE_HZ, last - first)
            first = rng.uniform(first, last - length)
            last = first + length
        before, after = (last - first) * rng.uniform(0, [0.3, 0.35]) * (rng.random(2) < 0.7)
        return self._cut(first - before, last + after, first, last)

    def spoiled(self) -> Floats:
        """Its start alone, its end alone, the sign long over, or its path in another handshape."""
        rng, kind, end = self._rng, self._rng.integers(4), len(self.path) - 1
        share = rng.uniform(0, 0.45) * (min(1, 0.8 * RATE_HZ / end) if self._repeats else 1)
        if kind == 0:
            return self._cut(-rng.uniform(0.05, 1.5) * end, self._moment(share), 0, end)
        if kind == 1:
            return self._cut(self._moment(1 - share), end * rng.uniform(1.05, 2.5), 0, end)
        if kind == 2:
            return self._cut(rng.uniform(-0.3, 0.5) * end, end * rng.uniform(2, 4), 0, end)
        other: Floats = rng.choice(self._unlike) + palm_centre(self.whole())[:, None]
        return other

    def _moment(self, share: float) -> float:
        return float(np.interp(share * self._gone[-1], self._gone, np.arange(len(self.path))))

    def _cut(self, start: float, stop: float, first: float, last: float) -> Floats:
        """At an uneven pace. Outside `first` to `last` the hand is still."""
        uneven = _EVEN + self._rng.normal(0, 0.05) * np.sin(np.pi * _EVEN)
        window = _at(self.path, (start + (stop - start) * uneven).clip(first, last))
        bigger = np.exp(self._rng.normal(0, 0.25)) - 1
        return np.asarray(window + bigger * palm_centre(window)[:, None])


def _spelling(letters: Sequence[str], rng: np.random.Generator) -> Iterator[Floats]:
    """Windows on a made-up signer, who spells at any pace, or talks with a hand."""
    repertoire = {x: to_poses(hands[:, 0]) for x, hands in general_knowledge()[2].stills.items()}
    repertoire[POINT] = repertoire["d"]
    for _ in range(_PERFORMANCES):
        signer = Signer(repertoire, {letter: [] for letter in MOVING_LETTERS}, rng)
        word = "".join(rng.choice(letters, rng.integers(2, 6)))
        made = (signer.idle() if rng.random() < 0.3 else signer.spell(word)).film(rng)
        if np.isfinite(made.points).any():
            times = np.arange(len(made.points)) / made.fps
            ends = rng.uniform(0, times[-1], (_WINDOWS_EACH, 1))
            yield from resample(times, made.points, ends + rng.choice(GESTURE_TIMES_S, len(ends)))[
                0
            ]


def _anything_else(hands: Floats, path: Floats, rng: np.random.Generator) -> Floats:
    """A hand that holds, spells, slides, rises or drops, often in the sign's own handshape."""
    count = rng.integers(1, 7)
    own = path[rng.integers(len(path))]
    keys = hands[rng.integers(len(hands), size=count)]
    keys[rng.random(count) < rng.choice([0, 0.3, 1])] = own - palm_centre(own)
    places = rng.normal(0, rng.uniform(0, 0.2), (count, 2))
    if rng.random() < 0.6:  # One straight move: a doubling's slide, or into or out of view.
        step = rng.normal(0, [0.6, 0.1]) if rng.random() < 0.4 else rng.normal([0, 2], [0.7, 1])
        places[rng.choice([0, -1])] += step
    times = np.sort(rng.uniform(-0.1, 1.1, (2 * count)))
    order = np.interp(_EVEN, times, np.arange(count).repeat(2))
    return _at(keys + places[:, None], gaussian_filter1d(order, 0.5, mode="nearest"))


def _at(frames: Floats, places: Floats) -> Floats:
    before = places.astype(int)
    after = np.minimum(before + 1, len(frames) - 1)
    share = (places - before)[:, None, None]
    return np.asarray(frames[before] + share * (frames[after] - frames[before]))


def _filmed(windows: Floats, rng: np.random.Generator) -> Floats:
    """By another camera, with fingers a little different, an arm that sways, and jitter."""
    count = len(windows)

    def noise(deviation: float, *shape: int) -> Floats:
        return deviation * rng.standard_normal((count, *shape), np.float32)

    camera = np.eye(2, dtype=np.float32) + noise(0.13, 1, 2, 2)
    camera[..., 0] *= rng.choice([-1, 1], (count, 1, 1))
    unrest = rng.random((count, 1, 1, 1), np.float32)
    shaken = noise(0.03, SAMPLES, 21, 2) + noise(0.04, SAMPLES, 1, 2).cumsum(axis=1)
    return np.asarray((windows + noise(0.05, 1, 21, 2) + unrest * shaken) @ camera)
