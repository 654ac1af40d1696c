"""Tells from the `source` setting which kind of source it names."""

from contextlib import closing, nullcontext, suppress
from functools import partial
from pathlib import Path

import av

from signwire.devices import is_camera
from signwire.video.reading import TimedImages, check_video, decode_frames, open_video, read_video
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
    return Source(source, lambda: nullcontext(Recorded(partial(_read_from, Path(source)))))


def _read_from(path: Path, start_s: float) -> TimedImages:
    """From the key frame before that time, or from the first frame if the file cannot seek."""
    if start_s <= 0:
        yield from read_video(path)
        return
    with open_video(path) as container, closing(decode_frames(container, str(path))) as frames:
        origin_s = next(frames).origin_s
    with open_video(path) as container:
        with suppress(av.FFmpegError):
            container.seek(round((origin_s + start_s) * av.time_base))
        for decoded in decode_frames(container, str(path)):
            yield decoded.time + decoded.origin_s - origin_s, decoded.image
