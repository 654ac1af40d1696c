"""`.npz` recordings: landmarks of stills and takes, and perhaps crops. See docs/formats.md."""

import secrets
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from signwire.arrays import Floats, Image
from signwire.errors import SignwireError
from signwire.messages import MAX_HANDS
from signwire.packs.pictures.crops import CROP_PX

VERSION = 1
_DAMAGE = (
    *(EOFError, LookupError, MemoryError, RuntimeError, TypeError, ValueError),
    *(zipfile.BadZipFile, zlib.error),
)


@dataclass(frozen=True)
class Take:
    """One item of a recording. A still picture is a take of one frame, at 0 frames a second."""

    xyz: Floats  # (frames, hands, 21, 3). NaN for an absent hand or an unknown z.
    label: str
    signer: str
    fps: float
    crops: Image | None = None  # (frames, CROP_PX, CROP_PX), grey. All black for no crop.


def present(hands: Floats) -> list[Floats]:
    """The hands that a frame of a take really has."""
    return [hand for hand in hands if np.isfinite(hand[:, :2]).all()]


def stack_hands(frames: Sequence[Sequence[Floats]]) -> Floats:
    """A take's `xyz`, from the (21, 3) landmarks of whatever hands each frame has."""
    xyz = np.full((len(frames), max(1, *map(len, frames)), 21, 3), np.nan, np.float32)
    for row, hands in zip(xyz, frames, strict=True):
        row[: len(hands)] = np.reshape(hands, (-1, 21, 3))
    return xyz


def is_recording(path: Path) -> bool:
    return path.suffix.lower() == ".npz"


def read_recording(path: Path) -> list[Take]:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
            version = int(arrays.get("version", 1))
            if version > VERSION:
                raise SignwireError(f"{path} is a version {version} recording: upgrade Signwire")
            xyz, offsets = arrays["xyz"].astype(np.float32), arrays["offsets"]
            columns = offsets[:-1], offsets[1:], arrays["label"], arrays["signer"], arrays["fps"]
            crops = arrays.get("crops")
        if xyz.ndim != 4 or xyz.shape[2:] != (21, 3) or not 1 <= xyz.shape[1] <= MAX_HANDS:
            raise ValueError(f"xyz has the shape {xyz.shape}")
        if offsets[0] != 0 or offsets[-1] != len(xyz) or (np.diff(offsets) < 1).any():
            raise ValueError("its offsets do not divide its frames")
        if crops is not None and (
            crops.shape != (len(xyz), CROP_PX, CROP_PX) or crops.dtype != "u1"
        ):
            raise ValueError(f"its crops are not {CROP_PX} by {CROP_PX} bytes for each frame")
        takes = [
            Take(
                xyz[start:stop],
                str(label).lower(),
                str(signer),
                float(fps),
                None if crops is None else crops[start:stop],
            )
            for start, stop, label, signer, fps in zip(*columns, strict=True)
        ]
        if not all(1 <= take.fps <= 1000 for take in takes if len(take.xyz) > 1):
            raise ValueError("a take's fps is not from 1 to 1000")
    except OSError as error:
        raise SignwireError(f"Cannot read {path}: {error.strerror or error}") from error
    except _DAMAGE as error:
        raise SignwireError(f"{path} is not a whole recording: {error}") from error
    return takes


def write_recording(path: Path, takes: Sequence[Take]) -> None:
    """The file appears whole or not at all, and until then any older one stays as it was."""
    offsets = np.cumsum([0, *(len(take.xyz) for take in takes)])
    hands = max((take.xyz.shape[1] for take in takes), default=1)
    arrays: dict[str, Any] = {
        "version": VERSION,
        "xyz": np.full((offsets[-1], hands, 21, 3), np.nan, np.float32),
        "offsets": offsets,
        "label": np.array([take.label for take in takes], str),
        "signer": np.array([take.signer for take in takes], str),
        "fps": np.array([take.fps for take in takes], np.float32),
    }
    if any(take.crops is not None for take in takes):
        arrays["crops"] = np.zeros((offsets[-1], CROP_PX, CROP_PX), np.uint8)
    for take, start, stop in zip(takes, offsets, offsets[1:], strict=False):
        arrays["xyz"][start:stop, : take.xyz.shape[1]] = take.xyz
        if take.crops is not None:
            arrays["crops"][start:stop] = take.crops
    draft = path.with_name(f".{secrets.token_hex(4)}.part")
    try:
        try:
            with draft.open("xb") as file:
                np.savez_compressed(file, allow_pickle=False, **arrays)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SignwireError(f"Cannot write {path}: {error.strerror}") from error
