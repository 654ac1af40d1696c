"""`spell`'s job: stretches of footage, drawn side by side and written in order."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from signwire.arrays import Image
from signwire.errors import SignwireError
from signwire.hands.rendering import Footage
from signwire.video.writing import write_video
from signwire_cli.batches.sharing import cores
from signwire_cli.batches.terminal import running

# A held letter is drawn once in each stretch, and each frame that waits takes a megabyte.
_STRETCH_FRAMES = 30
_STRETCHES_A_CORE = 2


def write_footage(path: Path, footage: Footage) -> None:
    numbers = range(len(footage))
    stretches = [numbers[first : first + _STRETCH_FRAMES] for first in numbers[::_STRETCH_FRAMES]]
    ahead = _STRETCHES_A_CORE * cores()
    with running("Spelling", partial(_Artist, footage), stretches, ahead) as outcomes:
        write_video(path, _frames(outcomes), footage.fps)


class _Artist:
    def __init__(self, footage: Footage) -> None:
        self._footage = footage

    def __call__(self, numbers: range, _progress: object) -> list[Image]:
        return list(self._footage.frames(numbers))


def _frames(outcomes: Iterable[list[Image] | SignwireError]) -> Iterator[Image]:
    for outcome in outcomes:
        if isinstance(outcome, SignwireError):
            raise outcome
        yield from outcome
