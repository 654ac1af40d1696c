"""A pack is a folder: `pack.json` and the networks that it names. Loading one runs no code."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec import Struct

from signwire.errors import SignwireError
from signwire.packs.labels import BETWEEN, NOT_LETTERS, REPEAT

VERSION = 1
MANIFEST = "pack.json"
SHAPE_NETWORK, PHASE_NETWORK, STROKE_NETWORK = "shapes.onnx", "phases.onnx", "strokes.onnx"
_BUILT_IN = Path(__file__).parent


class Stroke(Struct, frozen=True):
    """A moving letter, and the still ones that the hand may look like on its way."""

    letter: str
    before: list[str]
    after: list[str]


class _Versioned(Struct, frozen=True):
    version: int


class Manifest(_Versioned, frozen=True):
    shapes: list[str]  # The shape network's outputs.
    strokes: list[Stroke]  # The stroke network's outputs, before its last, which is "none".


@dataclass(frozen=True)
class Pack:
    folder: Path
    manifest: Manifest

    @cached_property
    def moving(self) -> list[str]:
        return [stroke.letter for stroke in self.manifest.strokes]

    @cached_property
    def labels(self) -> list[str]:
        """Everything that a prediction gives a probability for."""
        return [*self.manifest.shapes, BETWEEN, REPEAT, *self.moving]

    @cached_property
    def letters(self) -> list[str]:
        return sorted(label for label in self.labels if label not in NOT_LETTERS)


def built_in_packs() -> dict[str, Path]:
    return {path.parent.name: path.parent for path in sorted(_BUILT_IN.glob(f"*/{MANIFEST}"))}


def load_pack(name: str) -> Pack:
    """`name` is a built-in pack's, or else a folder's path."""
    built_in = built_in_packs()
    folder = built_in.get(name, Path(name))
    try:
        text = (folder / MANIFEST).read_bytes()
        if (version := msgspec.json.decode(text, type=_Versioned).version) > VERSION:
            raise SignwireError(f"{folder} is a version {version} pack: upgrade Signwire")
        return Pack(folder, msgspec.json.decode(text, type=Manifest))
    except OSError as error:
        raise SignwireError(
            f"{name} is not a pack's folder or a built-in pack ({', '.join(sorted(built_in))})"
        ) from error
    except msgspec.DecodeError as error:
        raise SignwireError(f"{folder / MANIFEST} is damaged: {error}") from error
