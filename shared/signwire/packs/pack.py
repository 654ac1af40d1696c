"""A pack is a folder: `pack.json`, the models that it names, and a card. Loading runs no code."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec.structs import replace

from signwire.errors import SignwireError
from signwire.packs.labels import BETWEEN, NOT_LETTERS, REPEAT, REST
from signwire.packs.manifest import MANIFEST, VERSION, Manifest, Stroke, Versioned

_BUILT_IN = Path(__file__).parent


@dataclass(frozen=True, eq=False)
class Pack:
    folder: Path
    manifest: Manifest

    @property
    def reads_crops(self) -> bool:
        return self.manifest.model != "mlp"

    @cached_property
    def shapes(self) -> list[str]:
        """The model's outputs: what a still hand can be."""
        return [*self.manifest.signs, *self.manifest.controls]

    @cached_property
    def strokes(self) -> list[Stroke]:
        """Every moving sign, whichever networks read it."""
        merged: dict[str, Stroke] = {}
        for new in (*self.manifest.strokes, *self.manifest.gestures):
            old = merged.get(new.letter, new)
            before, after = sorted({*old.before, *new.before}), sorted({*old.after, *new.after})
            merged[new.letter] = Stroke(new.letter, before, after)
        return list(merged.values())

    @cached_property
    def moving(self) -> list[str]:
        return [stroke.letter for stroke in self.strokes]

    @cached_property
    def labels(self) -> list[str]:
        """Everything that a prediction gives a probability for."""
        return list(dict.fromkeys([*self.shapes, REST, BETWEEN, REPEAT, *self.moving]))

    @cached_property
    def letters(self) -> list[str]:
        """Its signs. One of several characters stands for a whole word."""
        return sorted(label for label in self.labels if label not in NOT_LETTERS)

    def damaged(self, cause: str) -> SignwireError:
        return SignwireError(f"The pack {self.folder} is damaged: {cause}")


def built_in_packs() -> dict[str, Path]:
    return {path.parent.name: path.parent for path in sorted(_BUILT_IN.glob(f"*/{MANIFEST}"))}


def load_pack(name: str) -> Pack:
    """`name` is a built-in pack's, or else a folder's path."""
    built_in = built_in_packs()
    folder = built_in.get(name, Path(name))
    try:
        text = (folder / MANIFEST).read_bytes()
        if (version := msgspec.json.decode(text, type=Versioned).version) > VERSION:
            raise SignwireError(f"{folder} is a version {version} pack: upgrade Signwire")
        pack = Pack(folder, msgspec.json.decode(text, type=Manifest))
    except OSError as error:
        raise SignwireError(
            f"{name} is not a pack's folder or a built-in pack ({', '.join(built_in)})"
        ) from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise SignwireError(f"{folder / MANIFEST} is damaged: {error}") from error
    if not pack.manifest.files:
        raise pack.damaged("it lists no model")
    for file, digest in pack.manifest.files.items():
        try:
            if _digest(folder / file) != digest:
                raise pack.damaged(f"{file} is not the file that it was made with")
        except OSError as error:
            raise pack.damaged(f"cannot read {file}: {error.strerror}") from error
    return pack


def seal_pack(folder: Path, manifest: Manifest) -> Pack:
    """Makes a folder of models into a pack. Cards and charts are left free to be edited."""
    models = sorted(p for p in folder.iterdir() if p.suffix not in (".md", ".png"))
    sealed = replace(manifest, files={p.name: _digest(p) for p in models if p.name != MANIFEST})
    (folder / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(sealed)) + b"\n")
    return Pack(folder, sealed)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
