"""Tells from the `source` setting which kind of source it names."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from signwire.devices import is_camera
from signwire.video.reading import check_video, read_video
from signwire_capture.camera import camera_source
from signwire_capture.feed import Recorded, Source
from signwire_capture.network import is_url, network_source


def check_source(source: str) -> None:
    """Raises for any fault that shows without opening a camera or the network."""
    find_source(source)


def find_source(source: str) -> Source:
    if is_url(source):
        return network_source(source)
    if is_camera(source):
        return camera_source(source)
    check_video(Path(source))
    return Source(source, partial(_open_file, Path(source)))


@contextmanager
def _open_file(path: Path) -> Iterator[Recorded]:
    with closing(read_video(path)) as frames:
        yield Recorded(frames)
