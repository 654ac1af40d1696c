"""Derives the rendered hand's poses: `python -m signwire_training.poses DATA`."""

import json
from pathlib import Path

import click
import numpy as np

from signwire.arrays import Floats
from signwire.errors import SignwireError
from signwire.hands.geometry import INDEX_TIP, THUMB_TIP, WRIST, palm_centre, palm_length
from signwire.hands.rendering.handshapes import POSES_FILE, POSES_VERSION
from signwire.recordings import Take, read_recording
from signwire_training.pose_fitting import Sketch, fit

# Five people's right hands, unmirrored and turned as alphabet charts show them.
_LETTERS = Path("train/asl/poses/massey.npz")
_GESTURES = Path("train/gestures/poses/hagrid_crops.npz")
_CREDITS = [
    "Letters and open_palm are fitted to landmarks of the pictures of Barczak, Reyes, Abastillas, "
    "Piccio and Susnjak (2011), Research Letters in the Information and Mathematical Sciences 15, "
    "12-20.",
    "thumb_down is fitted to landmarks of HaGRID, by Kapitanov, Kvanchiani, Nagaev, Kraynov and "
    "Makhliarchuk, and is under its licence, a variant of CC BY-SA 4.0.",
    "The sketches that guide the fit are model-made.",
]

# A finger's joint here is the one above its knuckle.
_MIDDLE_JOINT, _MIDDLE_TIP, _RING_JOINT, _RING_TIP, _LITTLE_JOINT = 10, 12, 14, 16, 18

# Fingers.
_UP = (3, 0, 0, 3, 3)
_SHUT = (78, 0, 0, 100, 50)
_FOLDED = (75, 0, 0, 100, 20)
_DRAPED = (60, 0, 0, 90, 30)
_ARCHED = (20, 0, 0, 45, 30)
_ROUND = (42, 0, 0, 58, 38)
_CLAWED = (15, 0, 0, 108, 65)
_FORWARD = (55, 0, 0, 5, 3)
# Thumbs.
_OUT = (10, 50, 60, 0, -5)
_BESIDE = (22, 30, 70, 30, 0)
_ACROSS = (35, 10, 80, 50, 35)
_OVER = (50, 20, 70, 45, 45)
_UNDER = (30, 5, 70, 35, 15)
_TUCKED = (15, 0, 80, 45, 15)
_OPPOSED = (50, 15, 110, 15, 20)

# The sketches are model-made.
SKETCHES = {
    "a": Sketch((_BESIDE, _FOLDED, _FOLDED, _FOLDED, _FOLDED)),
    "b": Sketch((_ACROSS, _UP, _UP, _UP, _UP)),
    "c": Sketch((_OPPOSED, _ARCHED, _ARCHED, _ARCHED, _ARCHED), (-70, 0, 0)),
    "d": Sketch(
        (_OPPOSED, _UP, _ROUND, _ROUND, _ROUND),
        (-30, 0, 0),
        {(THUMB_TIP, _MIDDLE_TIP): (0.03, 0.16, 0)},
        (-15, 0, 0),
    ),
    "e": Sketch(
        (_ACROSS, _CLAWED, _CLAWED, _CLAWED, _CLAWED),
        places={(THUMB_TIP, _RING_TIP): (0, 0.18, -0.03)},
    ),
    "f": Sketch(
        (_OPPOSED, _ROUND, _UP, _UP, _UP),
        (-20, 0, 0),
        {(THUMB_TIP, INDEX_TIP): (0.02, 0.16, 0)},
        (-25, 0, 0),
    ),
    "g": Sketch((_BESIDE, _UP, _SHUT, _SHUT, _SHUT), (0, 0, -75)),
    "h": Sketch((_ACROSS, _UP, _UP, _SHUT, _SHUT), (0, 0, -75)),
    "i": Sketch((_OVER, _SHUT, _SHUT, _SHUT, _UP)),
    "k": Sketch(
        (_UNDER, _UP, (30, 0, 0, 5, 3), _SHUT, _SHUT),
        places={(THUMB_TIP, _MIDDLE_JOINT): (0.16, 0.1, -0.08)},
    ),
    "l": Sketch((_OUT, _UP, _FOLDED, _FOLDED, _FOLDED)),
    "m": Sketch(
        (_TUCKED, _DRAPED, _DRAPED, _DRAPED, _SHUT),
        places={
            (THUMB_TIP, _LITTLE_JOINT): (0.03, -0.17, 0),
            (_RING_TIP, _MIDDLE_TIP): (-0.17, -0.02, 0),
        },
    ),
    "n": Sketch(
        (_UNDER, _DRAPED, _DRAPED, _SHUT, _SHUT),
        places={(THUMB_TIP, _RING_JOINT): (0.06, -0.18, -0.02)},
    ),
    "o": Sketch(
        (_OPPOSED, _ROUND, _ROUND, _ROUND, _ROUND),
        (-65, 0, 0),
        {(THUMB_TIP, INDEX_TIP): (-0.04, 0.16, 0)},
    ),
    "p": Sketch(
        (_UNDER, _UP, _FORWARD, _SHUT, _SHUT),
        (60, 0, -80),
        {(THUMB_TIP, _MIDDLE_JOINT): (0.18, 0.03, 0.03)},
    ),
    "q": Sketch((_OPPOSED, _FORWARD, _SHUT, _SHUT, _SHUT), (70, 0, -100)),
    "r": Sketch(
        (_OVER, (14, -12, 0, 3, 3), (-8, 12, 0, 10, 10), _SHUT, _SHUT),
        places={(INDEX_TIP, _MIDDLE_TIP): (-0.21, 0.1, -0.07)},
        then_turn=(-10, 5, 0),
    ),
    "s": Sketch(
        (_OVER, _SHUT, _SHUT, _SHUT, _SHUT),
        places={(THUMB_TIP, _MIDDLE_JOINT): (-0.08, 0.24, -0.14)},
    ),
    "t": Sketch(
        (_UNDER, _DRAPED, _SHUT, _SHUT, _SHUT),
        places={(THUMB_TIP, _MIDDLE_JOINT): (0.1, -0.2, 0)},
    ),
    "u": Sketch((_OVER, _UP, _UP, _SHUT, _SHUT)),
    "v": Sketch((_OVER, (3, 14, 0, 3, 3), (3, -12, 0, 3, 3), _SHUT, _SHUT)),
    "w": Sketch((_OVER, (3, 14, 0, 3, 3), _UP, (3, -14, 0, 3, 3), _SHUT)),
    "x": Sketch(
        (_OVER, (5, 0, 0, 80, 60), _SHUT, _SHUT, _SHUT),
        places={(THUMB_TIP, _MIDDLE_JOINT): (0.05, 0.22, -0.12)},
        then_turn=(-50, 5, 0),
    ),
    "y": Sketch((_OUT, _FOLDED, _FOLDED, _FOLDED, (3, -20, 0, 3, 3))),
    "open_palm": Sketch((_OUT, _UP, _UP, _UP, _UP)),
    "thumb_down": Sketch((_OUT, _SHUT, _SHUT, _SHUT, _SHUT), (0, 50, 90)),
}


def derive(data: Path) -> str:
    """The text of the poses file."""
    letters = read_recording(data / _LETTERS)
    examples = {name: _labelled(letters, name) for name in SKETCHES if len(name) == 1}
    examples["open_palm"] = _labelled(letters, "5")
    examples["thumb_down"] = _facing_right(_labelled(read_recording(data / _GESTURES), "dislike"))
    lines = []
    for name, sketch in SKETCHES.items():
        pose = fit(np.median(examples[name], axis=0), sketch)
        angles = {"turn": _whole(pose.turn), "joints": _whole(pose.joints)}
        lines.append(f'  "{name}": {json.dumps(angles)}')
    heading = json.dumps({"version": POSES_VERSION, "credits": _CREDITS}, indent=1)
    return heading.removesuffix("\n}") + ',\n "poses": {\n' + ",\n".join(lines) + "\n }\n}\n"


def _labelled(takes: list[Take], label: str) -> Floats:
    """Every example of a label, in palms from its wrist."""
    hands = np.array([take.xyz[0, 0] for take in takes if take.label == label], float)
    if not len(hands):
        raise SignwireError(f"The training data has no example of {label!r}")
    scaled: Floats = (hands - hands[:, WRIST, None]) / palm_length(hands)[:, None, None]
    return scaled


def _facing_right(hands: Floats) -> Floats:
    """Mirrors the hands whose knuckles are left of their wrists."""
    return np.where(palm_centre(hands)[:, None, :1] < 0, hands * (-1, 1, 1), hands)


def _whole(degrees: Floats) -> object:
    return np.rint(degrees).astype(int).tolist()


@click.command()
@click.argument("data", type=Path)
@click.option("-o", "--output", type=Path, default=POSES_FILE, help="The file to write.")
def main(data: Path, output: Path) -> None:
    """Fit the rendered hand's poses to the recordings under DATA/train."""
    try:
        output.write_text(derive(data), encoding="utf-8")
    except (SignwireError, OSError) as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
