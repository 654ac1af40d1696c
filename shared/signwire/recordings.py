"""Reads `.npz` recordings: landmarks of stills and takes, with no pictures. See docs/formats.md."""

import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from signwire.arrays import Floats
from signwire.errors import SignwireError

VERSION = 1


@dataclass(frozen=True)
class Take:
    """One item of a recording. A still picture is a take of one frame, at 0 frames a second."""

    xyz: Floats  # (frames, hands, 21, 3). NaN for an absent hand or an unknown z.
    label: str
    signer: str
    fps: float


def read_recording(path: Path) -> list[Take]:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
            version = int(arrays.get("version", 1))
            if version > VERSION:
                raise SignwireError(f"{path} is a version {version} recording: upgrade Signwire")
            xyz, offsets = arrays["xyz"].astype(np.float32), arrays["offsets"]
            columns = offsets[:-1], offsets[1:], arrays["label"], arrays["signer"], arrays["fps"]
        if xyz.ndim != 4 or xyz.shape[2:] != (21, 3) or not 1 <= xyz.shape[1] <= 4:
            raise ValueError(f"xyz has the shape {xyz.shape}")
        if offsets[0] != 0 or offsets[-1] != len(xyz) or (np.diff(offsets) < 1).any():
            raise ValueError("its offsets do not divide its frames")
        takes = [
            Take(xyz[start:stop], str(label).lower(), str(signer), float(fps))
            for start, stop, label, signer, fps in zip(*columns, strict=True)
        ]
        if not all(1 <= take.fps <= 1000 for take in takes if len(take.xyz) > 1):
            raise ValueError("a take's fps is not from 1 to 1000")
    except OSError as error:
        raise SignwireError(f"Cannot read {path}: {error.strerror or error}") from error
    except (EOFError, LookupError, TypeError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise SignwireError(f"{path} is not a whole recording: {error}") from error
    return takes
