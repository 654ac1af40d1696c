"""Finds what a new sign clashes with: a control, a resting hand, or a sign that a pack has."""

import functools
from collections.abc import Mapping

import numpy as np

from signwire.arrays import Floats
from signwire.packs.features import MIRROR, shape_features
from signwire.packs.labels import NOT_LETTERS, PALM, THUMB_DOWN
from signwire.packs.manifest import SHAPE_NETWORK
from signwire.packs.pack import load_pack
from signwire_training.teaching.memory import Memory
from signwire_training.teaching.mlp import Mlp

# Distances are between shape features. Two people's hands in one sign are mostly within the
# first of these, and one person's two makings of it within the second.
ALIKE, SAME = 5.5, 2.5
_CLASHING_SHARE = 0.3
_MOST_COMPARED = 4000


@functools.cache
def general_knowledge() -> tuple[list[str], Mlp, Memory]:
    """The `asl` pack's shapes, network and memory. Every landmark pack starts from them."""
    pack = load_pack("asl")
    return pack.shapes, Mlp.load(pack.folder / SHAPE_NETWORK, MIRROR), Memory.load(pack.folder)


def clashing_controls(signs: Mapping[str, Floats]) -> dict[str, str]:
    """Each control that one of these signs' hands would set off, with that sign."""
    shapes, network, _ = general_knowledge()
    clashes: dict[str, str] = {}
    for label, hands in signs.items():
        if label not in NOT_LETTERS and len(hands):
            hands_each = hands.shape[1] if hands.ndim == 4 else 1
            read = np.array(shapes)[network(_features(hands)).argmax(axis=1)]
            for control in (PALM, THUMB_DOWN):
                if (read == control).mean() * hands_each > _CLASHING_SHARE:
                    clashes.setdefault(control, label)
    return clashes


def twin_of(hands: Floats, signs: Mapping[str, Floats]) -> str | None:
    """The sign, if any, that these hands are no more than another person's way of making."""
    if hands.shape[1] == 2:
        return None  # Two-handed signs share handshapes, and differ in how the hands meet.
    gaps = {label: float(np.median(distances(hands, others))) for label, others in signs.items()}
    return min((x for x in gaps if gaps[x] < SAME), key=gaps.__getitem__, default=None)


def distances(hands: Floats, others: Floats) -> Floats:
    """From each of (n, 1, 21, 3) hands to the nearest of the others, mirrored or not."""
    own, theirs = _features(hands), _features(others)
    theirs = theirs[:: 1 + len(theirs) // _MOST_COMPARED]
    theirs = np.concatenate([theirs, theirs * MIRROR])
    squares = (np.square(theirs).sum(axis=1) - 2 * own @ theirs.T).min(axis=1)
    return np.asarray(np.sqrt(np.maximum(squares + np.square(own).sum(axis=1), 0)))


def _features(hands: Floats) -> Floats:
    return shape_features(hands.reshape(-1, 21, 3)[..., :2])
