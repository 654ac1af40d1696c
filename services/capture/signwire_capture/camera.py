"""Cameras, through OpenCV."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain

import cv2
import numpy as np

from signwire import devices
from signwire.arrays import Image
from signwire.errors import SignwireError
from signwire_capture.feed import Live, Source


def camera_source(source: str) -> Source:
    _check(source)
    name = f"Camera {source}"
    return Source(name, partial(_open, source, name))


def _check(source: str) -> None:
    device = devices.device_of(source)
    if device is None:
        return
    if not os.access(device, os.F_OK):
        found = ", ".join(map(str, sorted(devices.DEVICES.glob("video[0-9]*"))))
        advice = f"Try one of {found}" if found else "Plug one in, or give --source a video"
        raise SignwireError(f"There is no camera at {device}. {advice}")
    devices.check_permission(device)


@contextmanager
def _open(source: str, name: str) -> Iterator[Live]:
    _check(source)
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    device = devices.device_of(source)
    camera = (
        cv2.VideoCapture(str(device), cv2.CAP_V4L2) if device else cv2.VideoCapture(int(source))
    )
    try:
        images = _images(camera)
        first = next(images, None)  # Some drivers open a busy camera, and refuse only to read it.
        if first is None:
            fault = "is busy, or gives no picture" if device else "is missing, forbidden or busy"
            raise SignwireError(f"{name} {fault}. Close any other program that uses it")
        yield Live(chain([first], images))
    finally:
        camera.release()


def _images(camera: cv2.VideoCapture) -> Iterator[Image]:
    while True:
        try:
            received, image = camera.read()
        except cv2.error:
            return
        if not received:
            return
        yield np.ascontiguousarray(image, np.uint8)
