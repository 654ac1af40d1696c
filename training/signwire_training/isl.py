"""Makes up ISL letters, by posing many people's single hands as a description of each letter says.

The training data has one ISL signer, but hundreds of people who point, make a fist or show a palm.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from signwire.arrays import Floats
from signwire.recordings import Take, present, read_recording
from signwire_training.joints import turns
from signwire_training.teaching.augmentation import normalised

# The labels, in each folder, whose hands have each shape.
_HANDSHAPES = {
    "point": {"asl": "1 g", "gestures": "one", "isl": "1 i t x"},
    "hook": {"asl": "x", "isl": "7"},
    "two": {"asl": "u h", "isl": "f"},
    "vee": {"asl": "v", "isl": "2 v"},
    "three": {"asl": "w", "isl": "3"},
    "little": {"asl": "i", "isl": "6"},
    "ell": {"asl": "l", "isl": "l"},
    "fist": {"asl": "s a", "gestures": "fist", "isl": "g"},
    "thumb": {"gestures": "like", "isl": "a 9"},
    "flat": {"gestures": "stop stop_inverted palm", "isl": "w 5"},
    "cup": {"asl": "c", "isl": "c u"},
    "ring": {"asl": "o", "isl": "b o"},
    "pinch": {"asl": "f"},
}
_ANGLE_DEGREES, _ROLL_DEGREES, _GAP_PALMS = 13, 22, 0.1  # Standard deviations.
_AXIS = 6  # A hand's direction is from its wrist to this landmark.
LEFT, RIGHT, EITHER = 1, -1, 0


@dataclass(frozen=True)
class Part:
    shapes: str  # Any one of these.
    degrees: float  # Its direction: 0 is to the right of the picture, and 90 is up.
    thumb: int  # The side that the thumb is on, looking along that direction.
    contact: tuple[int, ...] = (0,)  # The middle of these landmarks meets the other hand.
    roll_degrees: float = 0


def _both(part: Part) -> tuple[Part, Part]:
    return part, replace(part, degrees=180 - part.degrees, thumb=-part.thumb)


def _on_the_palm(fingers: str, tips: tuple[int, ...]) -> list[tuple[Part, ...]]:
    palm = (0, 5, 9, 13, 17)
    return [
        (Part("flat", 0, LEFT, palm), Part(fingers, 95, EITHER, tips)),
        (Part("flat", -25, RIGHT, palm), Part(fingers, 80, EITHER, tips)),
        (Part("flat", -90, EITHER, palm), Part(fingers, -35, EITHER, tips)),
    ]


# The forms of each letter. Training mirrors them all.
FORMS: dict[str, list[tuple[Part, ...]]] = {
    "a": [_both(Part("thumb", 85, RIGHT, (4,))), _both(Part("thumb", 10, LEFT, (4,)))],
    "b": [_both(Part("ring", 60, RIGHT, (4, 8))), _both(Part("ring pinch", 70, RIGHT, (4, 8)))],
    "c": [(Part("cup", 70, RIGHT),)],
    "d": [(Part("cup", 65, RIGHT, (4, 8)), Part("point", 100, LEFT, (5, 8)))],
    "e": [
        (Part("cup", 65, RIGHT, (4, 8)), Part("point", 175, LEFT, (8,))),
        (Part("cup", 65, RIGHT, (4, 8)), Part("point", 175, LEFT, (8,))),
        (Part("flat", 80, EITHER, (8,)), Part("point", 165, LEFT, (8,))),
    ],
    "f": [
        (Part("two", 0, EITHER, (7, 11)), Part("two", -100, EITHER, (7, 11))),
        (Part("two", 0, EITHER, (7, 11)), Part("two", 100, EITHER, (7, 11))),
        _both(Part("two", -40, EITHER, (7, 11))),
    ],
    "g": [(Part("fist", 10, LEFT, (17, 18)), Part("fist", 160, RIGHT, (5, 6)))],
    "h": [
        (Part("flat", 0, EITHER, (9, 10)), Part("flat", 100, EITHER, (9, 10))),
        (Part("flat", -60, EITHER, (0, 9)), Part("flat", 200, EITHER, (10, 11))),
    ],
    "i": [
        (Part("point", 55, RIGHT),),
        (Part("point", 70, EITHER),),
        (Part("flat", 0, EITHER, (12,)), Part("point", 100, EITHER, (8,))),
    ],
    "j": [
        (Part("ell", 10, LEFT, (4,)), Part("point hook", 175, LEFT, (8,))),
        (Part("ell", 10, LEFT, (4,)), Part("point hook", 130, LEFT, (8,))),
    ],
    "k": [
        (Part("point", 85, EITHER, (6, 7)), Part("hook", 180, LEFT, (6,))),
        (Part("point", 80, EITHER, (6, 7)), Part("hook", 235, LEFT, (6,))),
    ],
    "l": [(Part("ell", 90, EITHER),)],
    "m": _on_the_palm("three", (8, 12, 16)),
    "n": _on_the_palm("two vee", (8, 12)),
    "o": [(Part("ring", 70, RIGHT),)],
    "p": [(Part("point", 85, EITHER, (7, 8)), Part("ring", 125, LEFT, (4, 8)))],
    "q": [
        (Part("ring", 70, RIGHT, (4,)), Part("point", 140, LEFT, (8,))),
        (Part("ring pinch", 40, RIGHT, (4,)), Part("point hook", 170, LEFT, (8,))),
    ],
    "r": _on_the_palm("point hook", (8,)),
    "s": [(Part("fist little", 10, LEFT, (18,)), Part("little", 120, EITHER, (20,)))],
    "t": [(Part("point", 0, RIGHT, (6, 7)), Part("point", 97, EITHER, (8,)))],
    "u": [(Part("cup", 60, LEFT),)],
    "v": [(Part("vee", 90, EITHER),)],
    "w": [_both(Part("flat", 15, LEFT, (10, 14))), _both(Part("flat", 45, LEFT, (10, 14)))],
    "x": [_both(Part("point", 42, RIGHT, (6, 7)))],
    "y": [
        (Part("ell", 75, RIGHT, (2, 3, 5)), Part("point", 140, LEFT, (8,))),
        (Part("flat", 70, RIGHT, (2, 3, 5)), Part("point", 140, LEFT, (8,))),
    ],
    "z": [(Part("flat", 90, EITHER, (9,), 80), Part("flat", 170, LEFT, (12,), 70))],
}


def made_up_letters(paths: list[Path], count: int, rng: np.random.Generator) -> Iterator[Take]:
    """`count` stills of each letter, from the hands in these FOLDER/poses/SOURCE.npz files."""
    hands = _hands_by_shape(paths)
    for letter, forms in FORMS.items():
        for index in range(count):
            posed = [_posed(part, hands, rng) for part in forms[index % len(forms)]]
            yield Take(np.array([posed], np.float32), letter, "", 0)


def _hands_by_shape(paths: list[Path]) -> dict[str, list[list[Floats]]]:
    """For each shape, the hands of each label in each source, so that all can count alike."""
    groups: dict[str, list[list[Floats]]] = defaultdict(list)
    for path in paths:
        by_label: dict[str, list[Floats]] = defaultdict(list)
        for take in read_recording(path):
            by_label[take.label] += present(take.xyz[0])
        for shape, folders in _HANDSHAPES.items():
            labels = folders.get(path.parent.parent.name, "").split()
            # The ISL signer's hands are seen from the side and back, as they are in these letters.
            copies = 3 if path.parent.parent.name == "isl" else 1
            groups[shape] += [by_label[label] for label in labels if by_label[label]] * copies
    return groups


def _posed(part: Part, hands: dict[str, list[list[Floats]]], rng: np.random.Generator) -> Floats:
    groups = hands[str(rng.choice(part.shapes.split()))]
    group = groups[rng.integers(len(groups))]
    hand = normalised(group[rng.integers(len(group))][None, None])[0, 0]
    x, y, _ = hand[_AXIS] - hand[0]
    hand = hand @ _turn(2, -np.degrees(np.arctan2(y, x)))  # It now points right.
    hand = hand @ _turn(0, rng.normal(part.roll_degrees, _ROLL_DEGREES))
    thumb_side = LEFT if hand[2:5, 1].mean() < hand[[5, 9, 13, 17], 1].mean() else RIGHT
    hand[:, 1] *= thumb_side * (part.thumb or rng.choice([LEFT, RIGHT]))
    hand = hand @ _turn(2, -rng.normal(part.degrees, _ANGLE_DEGREES))
    posed: Floats = hand - hand[list(part.contact)].mean(axis=0) + rng.normal(0, _GAP_PALMS, 3)
    return posed


def _turn(axis: int, degrees: float) -> Floats:
    matrix: Floats = turns(np.radians(degrees) * np.eye(3)[[axis]])[0]
    return matrix
