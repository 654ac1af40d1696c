"""Writes frames to a video file, whole or not at all."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av

from signwire.arrays import Image
from signwire.errors import SignwireError
from signwire.video.drafts import check_path, draft_of
from signwire.video.encoding import ENCODINGS, VideoTrack


def write_video(path: Path, frames: Iterable[Image], fps: float) -> None:
    """The suffix chooses the format. `path` is checked before the first frame is asked for."""
    check_path(path, ENCODINGS)
    images = iter(frames)
    first = next(images, None)
    if first is None:
        raise SignwireError("There are no frames to write")
    rate = Fraction(fps).limit_denominator(1001)  # Keeps 30000/1001 exact.
    with draft_of(path) as draft, av.open(draft, "w") as container:
        track = VideoTrack(container, ENCODINGS[draft.suffix], first, rate, 1 / rate)
        for number, image in enumerate(chain([first], images)):
            track.write(image, number, 1)
        track.finish()
