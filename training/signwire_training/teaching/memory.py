"""The made-up hands that a landmark pack keeps, so that it can learn more without forgetting."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from signwire.arrays import Floats
from signwire.packs.features import RATE_HZ
from signwire.packs.manifest import MEMORY
from signwire.recordings import Take, read_recording, write_recording

HANDS_A_LABEL = 150
_STEPS_A_PALM = 64  # Finer than the tracker's jitter. Whole numbers compress well.


@dataclass
class Memory:
    stills: dict[str, Floats]  # (n, hands, 21, 3) for each label, in palm lengths.
    paths: Mapping[str, list[Floats]] = field(default_factory=dict)  # Of each taught moving sign.

    @classmethod
    def load(cls, folder: Path) -> "Memory":
        stills, paths = dict[str, Floats](), dict[str, list[Floats]]()
        for take in read_recording(folder / MEMORY):
            if take.signer == "path":
                paths.setdefault(take.label, []).append(take.xyz[:, 0, :, :2] / _STEPS_A_PALM)
            else:
                stills[take.label] = take.xyz / _STEPS_A_PALM
        return cls(stills, paths)

    def save(self, folder: Path) -> None:
        """It is a recording, with one take for all of a label's stills."""
        kept = [(label, "stills", hands) for label, hands in self.stills.items()]
        for label, paths in self.paths.items():
            kept += [(label, "path", np.pad(p, ((0, 0), (0, 0), (0, 1)))[:, None]) for p in paths]
        takes = [
            Take(np.round(xyz * _STEPS_A_PALM), name, kind, RATE_HZ) for name, kind, xyz in kept
        ]
        write_recording(folder / MEMORY, takes)
