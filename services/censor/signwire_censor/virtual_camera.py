"""Shows live video as a camera that calls can use, through pyvirtualcam."""

import json
import os
import subprocess
from pathlib import Path
from types import ModuleType
from typing import Any

from signwire import devices
from signwire.arrays import Image
from signwire.errors import SignwireError
from signwire.video.fitting import even_size, fitted

_FIRST = "camera"
_NOMINAL_FPS = 30  # A hint to the driver. Each picture is shown when it comes.
_OBS_CAMERA = "OBS Virtual Camera"
_LINUX_ADVICE = "Install v4l2loopback, then run: sudo modprobe v4l2loopback exclusive_caps=1"
_OBS_ADVICE = "Install OBS, then start and stop its virtual camera once"
_LISTING_TIMEOUT_S = 5.0


def is_virtual_camera(video_out: str) -> bool:
    return video_out == _FIRST or devices.is_device(video_out)


def check_virtual_camera(video_out: str, source: str) -> None:
    _library()
    device = _device(video_out)
    if _is_source(device, source):
        others = [other for other in devices.virtual_cameras() if other != device]
        advice = f", or give --video-out {others[0]}" if others else ""
        raise SignwireError(
            f"Camera {source} is the virtual camera that --video-out writes to. "
            f"Give --source a real camera{advice}"
        )


class VirtualCamera:
    def __init__(self, video_out: str) -> None:
        self._library = _library()
        self._device = _device(video_out)
        self._camera: Any = None

    def write(self, image: Image, time: float) -> None:
        try:
            if self._camera is None:
                self._camera = self._library.Camera(
                    *even_size(image),
                    _NOMINAL_FPS,
                    fmt=self._library.PixelFormat.BGR,
                    device=str(self._device) if self._device else None,
                )
            self._camera.send(fitted(image, (self._camera.width, self._camera.height)))
        except RuntimeError as error:
            cause = " ".join(str(error).split()).rstrip(".")
            advice = "Close any other program that writes to it" if self._device else _OBS_ADVICE
            raise SignwireError(f"Cannot use the virtual camera: {cause}. {advice}") from error

    def close(self) -> None:
        if self._camera is not None:
            self._camera.close()
            self._camera = None


def _library() -> ModuleType:
    try:
        import pyvirtualcam
    except ImportError as error:
        raise SignwireError(
            "A virtual camera needs an extra. Run: pip install 'signwire[virtualcam]'"
        ) from error
    library: ModuleType = pyvirtualcam
    return library


def _device(video_out: str) -> Path | None:
    """Chosen here rather than by pyvirtualcam, so that the one checked is the one used."""
    if devices.PLATFORM != "linux":
        if video_out != _FIRST:
            raise SignwireError(f"Only Linux has cameras like {video_out}. Use --video-out camera")
        return None
    found = [device for device in devices.virtual_cameras() if device.exists()]
    if not found:
        raise SignwireError(f"There is no virtual camera. {_LINUX_ADVICE}")
    device = found[0] if video_out == _FIRST else Path(os.path.realpath(video_out))
    if device not in found:
        raise SignwireError(f"{video_out} is not a virtual camera. Try {found[0]}")
    devices.check_permission(device)
    return device


def _is_source(device: Path | None, source: str) -> bool:
    if device:
        camera = devices.device_of(source)
        return camera is not None and Path(os.path.realpath(camera)) == device
    if devices.PLATFORM == "darwin" and source.isdecimal():
        return _mac_cameras().get(int(source)) == _OBS_CAMERA
    return False


def _mac_cameras() -> dict[int, str]:
    """Names by OpenCV's numbers, which follow the cameras' unique ids. Empty if macOS won't say."""
    command = ["system_profiler", "-json", "SPCameraDataType"]
    try:
        listing = json.loads(subprocess.check_output(command, timeout=_LISTING_TIMEOUT_S))
        cameras = sorted(listing["SPCameraDataType"], key=lambda one: one["spcamera_unique-id"])
        return {number: camera["_name"] for number, camera in enumerate(cameras)}
    except (OSError, subprocess.SubprocessError, ValueError, KeyError):
        return {}
