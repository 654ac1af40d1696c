"""The files through which Linux shows its cameras."""

import os
import sys
from pathlib import Path

from signwire.errors import SignwireError

DEVICES = Path("/dev")
# Lists the cameras that have no hardware behind them, such as v4l2loopback's.
VIRTUAL_DEVICES = Path("/sys/devices/virtual/video4linux")
PLATFORM: str = sys.platform


def is_device(name: str) -> bool:
    # A folder under /dev, such as /dev/shm, can hold ordinary files.
    device = Path(os.path.realpath(name))
    return device.parent == DEVICES or device.is_relative_to(DEVICES / "v4l")


def is_camera(source: str) -> bool:
    return source.isdecimal() or is_device(source)


def device_of(camera: str) -> Path | None:
    """The file of a camera given by number or path. Other systems have none for a number."""
    if not camera.isdecimal():
        return Path(camera)
    return DEVICES / f"video{int(camera)}" if PLATFORM == "linux" else None


def virtual_cameras() -> list[Path]:
    names = [entry.name for entry in VIRTUAL_DEVICES.glob("video[0-9]*")]
    return [DEVICES / name for name in sorted(names, key=lambda name: (len(name), name))]


def check_permission(device: Path) -> None:
    if not os.access(device, os.R_OK | os.W_OK):
        raise SignwireError(f"No permission to use {device}. Join the video group and log in again")
