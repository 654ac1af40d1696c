"""Draws any 21 landmarks as a lit hand and forearm."""

import math

import cv2
import numpy as np

from signwire.arrays import Floats, Image
from signwire.hands.rendering.anatomy import Anatomy
from signwire.hands.rendering.relief import Relief

# Blue, green, red. Light that scatters under skin makes its shadows redder than its highlights.
_SHADOW, _SKIN, _HIGHLIGHT = (34, 42, 78), (118, 146, 204), (182, 204, 242)
_NAIL = (196, 196, 240)
_TONES = np.array(
    [
        np.interp(np.arange(256), (0, 165, 255), channel)
        for channel in zip(_SHADOW, _SKIN, _HIGHLIGHT, strict=True)
    ],
    np.uint8,
).T[:, None]
_TO_LIGHT = (-0.30, -0.42, -0.86)  # A unit vector: in front, above and a little to the left.

_OVERSAMPLING = 2  # Each pixel is the mean of 2 by 2 samples, which smooths every edge.

# In palms.
_BODY_FILLET, _FINGER_FILLET = 0.09, 0.025
_BODY_SMOOTHING = 0.035
_HOLLOW_WIDTH = 0.09
_CREASE_REACH = 0.08


def draw_hand(image: Image, landmarks: Floats) -> None:
    """Draws over `image`. `landmarks` are (21, 3) in pixels, of either hand, in view or not."""
    anatomy = Anatomy(landmarks.astype(float) * _OVERSAMPLING)
    body, phalanges = list(anatomy.body()), list(anatomy.phalanges())
    corners = np.concatenate([capsule.bounds() for capsule in body + phalanges]) / _OVERSAMPLING
    size = image.shape[1::-1]
    left, top = np.clip(corners.min(axis=0) - 1, 0, size).astype(int)
    right, bottom = np.clip(corners.max(axis=0) + 2, 0, size).astype(int)
    if left == right or top == bottom or anatomy.palm < 1:
        return

    relief = Relief(*np.array([left, top, right - left, bottom - top]) * _OVERSAMPLING)
    relief.add(body, _BODY_FILLET * anatomy.palm)
    smooth = _smoothed(relief, _BODY_SMOOTHING * anatomy.palm)
    np.copyto(relief.depth, smooth, where=relief.covered())
    relief.add(phalanges, _FINGER_FILLET * anatomy.palm)

    box = image[top:bottom, left:right]
    large = cv2.resize(box, relief.depth.shape[::-1], interpolation=cv2.INTER_NEAREST)
    cv2.copyTo(_skin(relief, anatomy), relief.covered().view(np.uint8), large)
    box[:] = cv2.resize(large, box.shape[1::-1], interpolation=cv2.INTER_AREA)


def _skin(relief: Relief, anatomy: Anatomy) -> Image:
    light = _light(relief, anatomy.palm)
    light *= 1 - 0.3 * relief.marks(anatomy.creases(), _CREASE_REACH * anatomy.palm)
    nails = relief.marks(anatomy.nails())
    light *= 1 - 0.2 * np.maximum(1 - np.abs(nails - 0.1) / 0.07, 0)
    levels = cv2.cvtColor(cv2.convertScaleAbs(light, alpha=255), cv2.COLOR_GRAY2BGR)
    skin = np.asarray(cv2.LUT(levels, _TONES), np.uint8)
    where = np.nonzero(nails > 0.1)
    gloss = np.minimum(6 * (nails[where] - 0.1), 0.7)[:, None] * light[where][:, None]
    skin[where] = skin[where] + gloss * (np.array(_NAIL) - skin[where])
    return skin


def _light(relief: Relief, palm: float) -> Floats:
    """From 0 to 1: how squarely the skin faces the lamp, less the shade of what overhangs it."""
    slope_x = cv2.Sobel(relief.depth, -1, 1, 0, ksize=1, scale=0.5)
    slope_y = cv2.Sobel(relief.depth, -1, 0, 1, ksize=1, scale=0.5)
    x, y, z = _TO_LIGHT
    facing = (slope_x * x + slope_y * y - z) / np.sqrt(slope_x**2 + slope_y**2 + 1)
    facing = np.clip(0.25 + 0.75 * facing, 0, 1)
    gloss = cv2.pow(facing, 8)
    hollow = np.clip((relief.depth - _smoothed(relief, _HOLLOW_WIDTH * palm)) / palm, 0, 1)
    light: Floats = (0.26 + 0.52 * facing + 0.12 * gloss) / (1 + 3.5 * hollow)
    return light


def _smoothed(relief: Relief, width_px: float) -> Floats:
    """The mean depth of the skin around each pixel. The background has no part in it."""
    window = (2 * math.ceil(width_px) + 1,) * 2
    weight = relief.covered().astype(np.float32)
    total, share = (cv2.blur(cv2.blur(x, window), window) for x in (relief.depth * weight, weight))
    return np.asarray(total / np.maximum(share, 1e-6), np.float32)
