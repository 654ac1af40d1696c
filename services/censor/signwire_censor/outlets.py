"""Where the censored video goes: a file or a virtual camera."""

from pathlib import Path
from typing import Protocol

from signwire.arrays import Image
from signwire_censor.video_file import VideoFile, check_video_file
from signwire_censor.virtual_camera import VirtualCamera, check_virtual_camera, is_virtual_camera


class Outlet(Protocol):
    def write(self, image: Image, time: float) -> None:
        """`time` is of capture, in Unix seconds. Every picture is fitted to the first's size."""

    def close(self) -> None: ...


def check_video_out(video_out: str, source: str) -> None:
    """Raises for any fault that shows without opening the outlet."""
    if is_virtual_camera(video_out):
        check_virtual_camera(video_out, source)
    else:
        check_video_file(Path(video_out), source)


def open_outlet(video_out: str) -> Outlet:
    """The file is made, or the camera taken, with the first picture, which gives its size."""
    return VirtualCamera(video_out) if is_virtual_camera(video_out) else VideoFile(Path(video_out))
