"""`censor`'s job: the landmarks' and the censor's own logic, with no bus between them."""

import math
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

import click

from signwire.arrays import Image
from signwire.errors import SignwireError
from signwire.hands.middle_finger import MiddleFingerDetector
from signwire.hands.tracking.fast import FastTracker
from signwire.hands.tracking.loading import load_networks
from signwire.messages import MAX_HANDS
from signwire.settings import Settings
from signwire.video.encoding import ENCODINGS
from signwire.video.files import check_file
from signwire.video.frames import tune_for_video
from signwire.video.pictures import PICTURE_FORMATS, is_picture, read_picture, rewrite_picture
from signwire.video.reading import Progress, scan_video
from signwire.video.rewriting import rewrite_video
from signwire.video.targets import check_target, copy_name
from signwire_censor.lookahead import Lookahead
from signwire_censor.painting import painted
from signwire_censor.stills import StillSearch
from signwire_censor.tracks import EDGE_LEAD_S
from signwire_landmarks.following import Follower

# Beyond the longest lead, by the time that it takes to be sure.
_LOOKAHEAD_S = EDGE_LEAD_S + 0.2


class Copy(NamedTuple):
    source: Path
    target: Path

    def __str__(self) -> str:
        return str(self.source)


class Targets:
    """Gives each source a file to be copied to, which is no source and no other's copy."""

    def __init__(self, sources: Sequence[Path], output: str) -> None:
        self._output = path = Path(output)
        named_as_file = path.suffix.lower() in (*PICTURE_FORMATS, *ENCODINGS)
        if len(sources) > 1 and named_as_file and not (path.is_dir() or output.endswith("/")):
            raise SignwireError(f"With several inputs, -o must be a folder, and not {output}")
        self._in_folder = (
            len(sources) > 1 or path.is_dir() or output.endswith("/") or not path.suffix
        )
        self._sources = {_identity(source) for source in sources} - {None}
        self._taken: set[str] = set()
        self._numbers: dict[str, Iterator[int]] = {}

    def of(self, source: Path) -> Path:
        check_file(source)
        target = self._output
        if self._in_folder:
            first = self._output / copy_name(source)
            numbers = self._numbers.setdefault(first.name.casefold(), count(2))
            names = chain([first], (first.with_stem(f"{first.stem}-{n}") for n in numbers))
            target = next(path for path in names if path.name.casefold() not in self._taken)
            self._taken.add(target.name.casefold())
        if _identity(target) in self._sources:
            raise SignwireError(f"Cannot write {target}: it is an input. Choose another -o")
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise SignwireError(f"Cannot make {target.parent}: {error.strerror}") from error
        return target


def _identity(path: Path) -> tuple[int, int] | None:
    """The same for every name and link of one file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


class FileCensor:
    def __init__(self, settings: Settings, threads: int) -> None:
        tune_for_video()
        self._style, self._threads = settings.cover, threads
        self._networks = load_networks(settings)
        self._detector = MiddleFingerDetector()

    def __call__(self, copy: Copy, progress: Progress) -> list[str]:
        """Says what it covered."""
        source, target = copy
        check_target(source, target)
        if is_picture(source):
            total, unit = self._picture(source, target), "hand"
        else:
            total, unit = self._video(source, target, progress), "frame"
        done = f"covered {total} {unit}{'s' * (total > 1)}" if total else "found nothing to cover"
        return [f"{click.format_filename(target)}: {done}"]

    def _picture(self, source: Path, target: Path) -> int:
        image = read_picture(source)
        covering = StillSearch(*self._networks, self._detector).covering(image)
        rewrite_picture(source, target, painted(image, covering, self._style) if covering else None)
        return len(covering.margins)

    def _video(self, source: Path, target: Path, progress: Progress) -> int:
        lookahead, tracked_s, covered = Lookahead(self._detector), -math.inf, 0

        def edit(time: float, image: Image) -> Image:
            nonlocal tracked_s, covered
            while tracked_s < time + _LOOKAHEAD_S:
                tracked_s = next(scout, math.inf)
            covering = lookahead.covering(time, (image.shape[1], image.shape[0]), lambda: image)
            covered += bool(covering)
            return painted(image, covering, self._style)

        with closing(self._scout(source, lookahead, progress)) as scout:
            rewrite_video(source, target, edit, self._threads)
        return covered

    def _scout(
        self, source: Path, lookahead: Lookahead, progress: Progress
    ) -> Generator[float, None, None]:
        """A second reader runs ahead of the copy, so that no frames need be kept."""
        tracker, follower = FastTracker(*self._networks, MAX_HANDS, eager=True), Follower()
        for time, image in scan_video(source, progress, self._threads):
            found = [hand.landmarks for hand in tracker.track(image, time)]
            lookahead.observe(time, follower.follow(time, found))
            yield time
        lookahead.observe(math.inf, [])
