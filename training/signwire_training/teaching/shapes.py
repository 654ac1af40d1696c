"""Teaches a shape network still signs: from nothing, or on top of what a pack already knows."""

import copy
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from signwire.arrays import Flags, Floats
from signwire.packs.features import MIRROR
from signwire.packs.labels import CONTROLS, REST
from signwire.packs.manifest import SHAPE_NETWORK
from signwire.packs.pack import Pack
from signwire.packs.pairs import PAIR_MIRROR, together_features
from signwire_training.teaching.augmentation import varied
from signwire_training.teaching.lesson import Options, Progress, Rows
from signwire_training.teaching.likeness import ALIKE, distances, general_knowledge
from signwire_training.teaching.memory import HANDS_A_LABEL, Memory
from signwire_training.teaching.mlp import Batch, Mlp

_BATCH = 192
_EPOCHS, _ADAPTING_EPOCHS = 20, 8
_ADAPTING_PACE = 0.3
# One person's own hand varies less than strangers' hands do. So do those that a pack remembers,
# which were varied once already.
_OWN_STRENGTH, _REMEMBERED_STRENGTH = 0.6, 0.7
_LEAST_OWN_SHARE = 0.1  # Of a batch, however few signs are being corrected.
_SMOOTHING = 0.01
# A hand that is held up still is more often making a sign than a control or nothing.
_CONTROL_WEIGHT = 0.3
_ENOUGH_FROM_A_SIGNER = 20
# The tracker often loses one of two hands that touch, and often sees one that only hangs there.
_LOST_SHARE, _IDLE_SHARE = 0.2, 0.15


@dataclass(frozen=True)
class Pool:
    """Hands to draw from, each label as often as its weight says."""

    hands: Floats
    targets: np.ndarray
    chances: Floats

    @classmethod
    def of(
        cls, hands: Floats, labels: np.ndarray, signers: np.ndarray, shapes: list[str]
    ) -> "Pool":
        """A signer with few examples counts about as much as one with many."""
        targets = np.array([shapes.index(label) for label in labels])
        groups = np.unique(signers, return_inverse=True)[1] * len(shapes) + targets
        weights = np.minimum(1, _ENOUGH_FROM_A_SIGNER / np.bincount(groups)[groups])
        weights /= np.bincount(targets, weights)[targets]
        weights[np.isin(labels, CONTROLS)] *= _CONTROL_WEIGHT
        return cls(hands, targets, np.cumsum(weights / weights.sum()))

    @classmethod
    def by_label(cls, stills: Mapping[str, Floats], shapes: list[str]) -> "Pool":
        labels = np.repeat(list(stills), [len(hands) for hands in stills.values()])
        return cls.of(np.concatenate(list(stills.values())), labels, labels, shapes)

    def draw(self, count: int, rng: np.random.Generator) -> tuple[Floats, np.ndarray]:
        rows = np.searchsorted(self.chances[:-1], rng.random(count))
        return self.hands[rows], self.targets[rows]


class ShapeTeacher:
    """`hands` are normalised, one for each of `rows`. `shapes` are the new network's outputs."""

    def __init__(
        self,
        hands: Floats,
        rows: Rows,
        shapes: list[str],
        base: Pack | None,
        rng: np.random.Generator,
    ) -> None:
        self._hands, self._rows, self._shapes, self._base, self._rng = (
            hands,
            rows,
            shapes,
            base,
            rng,
        )
        mirror = MIRROR if hands.shape[1] == 1 else PAIR_MIRROR
        self.network = Mlp.random(mirror, len(shapes), rng)
        _, general, memory = general_knowledge()
        self._resting = memory.stills[REST]
        if base:
            self._elder = Mlp.load(base.folder / SHAPE_NETWORK, mirror)
            self._shared = np.array([[old == new for new in shapes] for old in base.shapes])
            self._inherit(self._elder)
            olds, news = np.nonzero(self._shared)
            self.network.weights[-1][news] = self._elder.weights[-1][olds]
            self.network.biases[-1][news] = self._elder.biases[-1][olds]
            self._known = self._apart_from_new_signs(Memory.load(base.folder).stills)
        else:
            if hands.shape[1] == 1:
                self._inherit(general)
            self._known = self._apart_from_new_signs(self._controls(memory))

    def teach(self, options: Options, progress: Progress) -> None:
        """Measures on what it holds out, and then learns from that too unless it is a test part."""
        rows, epochs = self._rows, _ADAPTING_EPOCHS if self._base else _EPOCHS
        pace = _ADAPTING_PACE if self._base else 1
        if not len(rows.labels) and self._base:
            return
        held, progress.held_out = rows.hold_out(self._rng)
        features = together_features(self._hands[held, ..., :2]) if held.any() else None
        more = epochs // 2 if (held & ~rows.test).any() else 0
        with tqdm(desc="Still signs", total=epochs + more, unit=" epochs", disable=None) as bar:
            for loss in self._fit(~held, epochs, options, pace):
                progress.losses.append(loss)
                if features is not None:
                    progress.measure(rows.labels[held], self._shapes, self.network(features))
                bar.update()
            for _ in self._fit(~rows.test, more, options, pace):
                bar.update()

    def neighbours(self) -> dict[str, str]:
        """For each taught sign, the untaught one for which the old network mostly took it."""
        labels, found = self._rows.labels, {}
        if self._base and len(labels):
            said = self._elder(together_features(self._hands[..., :2])).argmax(axis=1)
            for label in np.unique(labels).tolist():
                other = self._base.shapes[np.bincount(said[labels == label]).argmax()]
                if other not in labels and other not in CONTROLS:
                    found[label] = other
        return found

    def remembered(self) -> dict[str, Floats]:
        """Hands for the new pack's memory: what it was given, and varied copies of what it saw."""
        stills = dict(self._known)
        for label in np.unique(self._rows.labels).tolist():
            own = self._pool((self._rows.labels == label) & ~self._rows.test)
            hands = varied(own.draw(HANDS_A_LABEL, self._rng)[0], self._rng, _OWN_STRENGTH)
            stills[label] = np.concatenate([stills.get(label, hands[:0]), hands])
        return {
            label: self._rng.permutation(hands)[: 4 * HANDS_A_LABEL]
            for label, hands in stills.items()
        }

    def _fit(self, chosen: Flags, epochs: int, options: Options, pace: float) -> Iterator[float]:
        rng, known = self._rng, Pool.by_label(self._known, self._shapes)
        own = self._pool(chosen) if chosen.any() else known  # All of a pack's signs may move.
        taught = len(set(own.targets))
        weight = sum(_CONTROL_WEIGHT if label in CONTROLS else 1 for label in self._known)
        own_count = round(
            _BATCH * max(_LEAST_OWN_SHARE, taught / (taught + max(weight, 0.1 * taught)))
        )
        certain = np.eye(len(self._shapes)) * (1 - _SMOOTHING) + _SMOOTHING / len(self._shapes)

        def batch() -> Batch:
            hands, targets = own.draw(own_count, rng)
            others, their_targets = known.draw(_BATCH - own_count, rng)
            hands = varied(self._mishaps(hands), rng, _OWN_STRENGTH if self._base else 1)
            others = varied(others, rng, _REMEMBERED_STRENGTH)
            features = together_features(np.concatenate([hands, others])[..., :2])
            wanted = certain[np.concatenate([targets, their_targets])]
            if (
                self._base
            ):  # What the old network says of a remembered hand is what to go on saying.
                said = self._elder(features[own_count:]) @ self._shared
                wanted[own_count:] = (
                    said + (1 - said.sum(axis=1, keepdims=True)) * wanted[own_count:]
                )
            return features, wanted

        return self.network.fit(batch, epochs, options.optimizer, pace)

    def _pool(self, chosen: Flags) -> Pool:
        rows = self._rows
        return Pool.of(self._hands[chosen], rows.labels[chosen], rows.signers[chosen], self._shapes)

    def _inherit(self, elder: Mlp) -> None:
        self.network.weights[:-1] = copy.deepcopy(elder.weights[:-1])
        self.network.biases[:-1] = copy.deepcopy(elder.biases[:-1])

    def _controls(self, memory: Memory) -> dict[str, Floats]:
        """A new pack's controls. Handshapes that are none of its signs count as rest."""
        stills = {label: memory.stills[label] for label in CONTROLS if label in self._shapes}
        # A one-handed sign that has an ASL letter's name may well be that letter.
        spared = {*CONTROLS, *(self._shapes if self._hands.shape[1] == 1 else ())}
        letters = [hands[::6] for label, hands in memory.stills.items() if label not in spared]
        stills[REST] = np.concatenate([stills[REST], *letters])
        stills = {label: hands.repeat(self._hands.shape[1], 1) for label, hands in stills.items()}
        if self._hands.shape[1] == 2:
            stills[REST] = np.concatenate([stills[REST], self._beside_an_idle_hand(self._resting)])
        return stills

    def _apart_from_new_signs(self, stills: Mapping[str, Floats]) -> dict[str, Floats]:
        kept = {label: hands for label, hands in stills.items() if label in self._shapes}
        new = ~np.isin(self._rows.labels, list(kept)) & ~self._rows.test
        if new.any():
            signs = varied(self._pool(new).draw(2000, self._rng)[0], self._rng)
            apart = distances(kept[REST][:, :1], signs)
            kept[REST] = kept[REST][apart >= min(ALIKE, float(np.quantile(apart, 0.9)))]
        return kept

    def _mishaps(self, hands: Floats) -> Floats:
        if hands.shape[1] == 2:
            chance = self._rng.random(len(hands))
            idle = (hands[:, 0] == hands[:, 1]).all(axis=(1, 2)) & (chance > 1 - _IDLE_SHARE)
            hands[idle] = self._beside_an_idle_hand(hands[idle])
            lost = np.flatnonzero(chance < _LOST_SHARE)
            hands[lost] = hands[lost, self._rng.integers(2, size=len(lost)), None]
        return hands

    def _beside_an_idle_hand(self, hands: Floats) -> Floats:
        rng, count = self._rng, len(hands)
        angles, reach = rng.uniform(0, np.pi, count), rng.uniform(2.5, 6, (count, 1))
        places = reach * np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1)
        idle = rng.choice(self._resting, count) + places[:, None, None]
        return np.concatenate([hands[:, :1], idle], axis=1, dtype=np.float32)
