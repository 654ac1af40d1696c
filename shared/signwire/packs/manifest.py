"""What `pack.json` says, and the names of the files beside it. See docs/formats.md."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from signwire.packs.labels import CONTROLS, MAX_LABEL_CHARACTERS, NOT_LETTERS

VERSION = 1
MANIFEST, CARD, MEMORY = "pack.json", "card.md", "memory.npz"
SHAPE_NETWORK, PHASE_NETWORK = "shapes.onnx", "phases.onnx"
STROKE_NETWORK, GESTURE_NETWORK = "strokes.onnx", "gestures.onnx"
# A reading carries a probability for each label, and the bus allows it 256.
MAX_SIGNS = 250
PHASE_SLOTS = 27
"""How many handshapes the phase network tells apart."""

Model = Literal["mlp", "cnn", "hog-svm"]
Label = Annotated[str, Meta(min_length=1, max_length=MAX_LABEL_CHARACTERS)]
FileName = Annotated[str, Meta(pattern=r"\A\w[\w.-]*\Z")]


class Stroke(Struct, frozen=True):
    """A moving sign, and the still ones that the hand may look like on its way."""

    letter: Label
    before: list[Label]
    after: list[Label]


class Versioned(Struct, frozen=True):
    version: Annotated[int, Meta(ge=1)]


class Manifest(Versioned, frozen=True, kw_only=True):
    model: Model
    signs: list[Label]  # The still ones. With `controls` after them, they are the model's outputs.
    controls: list[Label]
    hands: Literal[1, 2] = 1  # How many are read together.
    slots: list[Annotated[int, Meta(ge=0, lt=PHASE_SLOTS)]] = []  # Each output's, for phases.
    strokes: list[Stroke] = []  # The stroke network's outputs, before its last, which is "none".
    gestures: list[Stroke] = []  # The same, for the gesture network.
    whole_pictures: bool = False  # It learned from pictures in which the tracker finds no hand.
    files: dict[FileName, str] = {}  # The SHA-256 of each file that holds what was learned.

    def __post_init__(self) -> None:
        moving = {stroke.letter for stroke in (*self.strokes, *self.gestures)}
        signs, shapes = [*self.signs, *moving], [*self.signs, *self.controls]
        if clashes := sorted(set(signs) & set(NOT_LETTERS)):
            raise ValueError(f"the sign {clashes[0]} clashes with a control")
        if unknown := sorted(set(self.controls) - set(CONTROLS)):
            raise ValueError(f"{unknown[0]} is not a control")
        if len({*signs, *self.controls}) != len(signs) + len(self.controls):
            raise ValueError("a label is listed twice")
        if not 1 <= len(signs) <= MAX_SIGNS:
            raise ValueError(f"it must have from 1 to {MAX_SIGNS} signs")
        if self.model != "mlp" and moving:
            raise ValueError("a picture model has no moving signs")
        if self.model == "mlp" and (len(self.slots) != len(shapes) or CONTROLS[-1] not in shapes):
            raise ValueError("its labels do not match its networks")
