"""What each recogniser makes of a grey square before its model sees it."""

from functools import cache

import cv2
import numpy as np

from signwire.arrays import Floats
from signwire.packs.pictures.silhouettes import Grey, otsu_silhouette

HOG_PX = 64
CHANNELS = 4
_LOGS = np.log(np.arange(256, dtype=np.float32) + 12)  # The offset keeps black's noise down.
# In those logarithms, and for the slope a side. Anything fainter is not raised to full contrast.
_FAINT_DETAIL, _FAINT_SLOPE = 0.015, 1.2
_ORIENTATIONS = 9
_CELLS = (16, 8)  # Across the crop: fine cells see a finger, and coarse ones forgive its place.
_MASK_CELLS = 6
_FALLOFF = 0.4  # Of the side: how far from the centre a cell's weight falls to 1/e.
_FLOOR = 0.1  # Of the mean energy. It keeps a blank wall's noise from passing for edges.
_DEFECTS = 4  # A hand has four gaps between its digits.
# Otsu's outline is wrong on a cluttered background, so it has less say than the greys.
_MASK_WEIGHT, _OUTLINE_WEIGHT = 0.1, 0.1


def contrast_channels(grey: Grey) -> Floats:
    """The cnn's input: detail, and the strength and lie of edges, against the contrast nearby.

    The last three are the same whether the hand is lighter or darker than what is behind it.
    """
    logs, window = cv2.LUT(grey, _LOGS), (len(grey) // 7 | 1,) * 2
    detail = logs - cv2.blur(logs, window)
    across, down = _slopes(logs)
    strength = cv2.magnitude(across, down)
    nearby = cv2.blur(strength, window) + _FAINT_SLOPE / len(grey)
    scale = 1 / ((strength + 1e-6) * nearby)
    return np.stack(
        [
            detail / (cv2.blur(np.abs(detail), window) * 1.5 + _FAINT_DETAIL),
            strength / nearby - 1,
            (across * across - down * down) * scale,
            2 * across * down * scale,
        ],
        dtype=np.float32,
    )


def hog_features(grey: Grey) -> Floats:
    """The SVM's input, from a square of `HOG_PX`."""
    hand = otsu_silhouette(grey).view(np.uint8)
    edges = _oriented_edges(cv2.LUT(grey, _LOGS))
    mask_edges = _oriented_edges(cv2.blur(hand.astype(np.float32), (3, 3)))
    return np.concatenate(
        [
            *(_histograms(edges, cells) for cells in _CELLS),
            _MASK_WEIGHT * _histograms(mask_edges, _MASK_CELLS),
            _OUTLINE_WEIGHT * _outline(hand),
        ],
        dtype=np.float32,
    )


def _slopes(picture: cv2.typing.MatLike) -> tuple[cv2.typing.MatLike, cv2.typing.MatLike]:
    return cv2.Sobel(picture, -1, 1, 0, ksize=1), cv2.Sobel(picture, -1, 0, 1, ksize=1)


def _oriented_edges(picture: cv2.typing.MatLike) -> Floats:
    """(y, x, orientation): each pixel's gradient, shared between the two nearest orientations."""
    strength, angle = (part.ravel() for part in cv2.cartToPolar(*_slopes(picture)))
    place = angle * np.float32(_ORIENTATIONS / np.pi)
    lower = place.astype(np.intp)
    upper_share = strength * (place - np.floor(place))
    edges = np.zeros(picture.size * _ORIENTATIONS, np.float32)
    starts = np.arange(0, len(edges), _ORIENTATIONS)
    edges[starts + lower % _ORIENTATIONS] = strength - upper_share
    edges[starts + (lower + 1) % _ORIENTATIONS] = upper_share
    return edges.reshape(*picture.shape, _ORIENTATIONS)


def _histograms(edges: Floats, cells: int) -> Floats:
    """Each cell's histogram, against the contrast of the cells around it. Of unit length."""
    shares, window = _cell_shares(cells)
    sums = shares @ (shares @ edges.reshape(HOG_PX, -1)).reshape(cells, HOG_PX, _ORIENTATIONS)
    energy = np.square(sums).sum(axis=2)
    around = np.sqrt(cv2.blur(energy, (3, 3)) + _FLOOR * energy.mean() + 1e-9)
    histograms = (np.sqrt(np.minimum(sums / around[..., None], 0.8)) * window).ravel()
    return np.asarray(histograms / (np.linalg.norm(histograms) + 1e-9))


@cache
def _cell_shares(cells: int) -> tuple[Floats, Floats]:
    """Each row's share in each cell, and each cell's weight. The corners are mostly background."""
    rows, centres = ((np.arange(n, dtype=np.float32) + 0.5) / n - 0.5 for n in (HOG_PX, cells))
    shares = np.maximum(1 - np.abs(rows - centres[:, None]) * cells, 0)
    falloff = np.exp(-np.square(centres / _FALLOFF))
    return shares, np.outer(falloff, falloff)[..., None]


def _outline(hand: Grey) -> Floats:
    """Measures of the contour, its hull, its box and its deepest defects, each about 0 to 1."""
    contours, _ = cv2.findContours(hand, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    contour = max(contours, key=len, default=np.zeros((1, 1, 2), np.int32))
    hull = cv2.convexHull(contour)
    area, hull_area = cv2.contourArea(contour), cv2.contourArea(hull)
    length, hull_length = cv2.arcLength(contour, True), cv2.arcLength(hull, True)
    left, top, width, height = cv2.boundingRect(contour)
    measures = [
        *(area / hand.size, 4 * np.pi * area / (length**2 + 1)),
        *(area / (hull_area + 1), hull_length / (length + 1)),
        *(area / (width * height), width / (width + height)),
        *np.divide((left, top, width, height), HOG_PX),
    ]
    return np.concatenate([measures, _defect_depths(contour) * 2 / HOG_PX])


def _defect_depths(contour: cv2.typing.MatLike) -> Floats:
    """In pixels, deepest first."""
    depths = np.zeros(_DEFECTS)
    # Sorted, since OpenCV refuses the hull of a contour that touches itself in any other order.
    corners = np.sort(cv2.convexHull(contour, returnPoints=False), axis=0)
    if len(corners) > 2 and (defects := cv2.convexityDefects(contour, corners)) is not None:
        depths = np.append(depths, defects.reshape(-1, 4)[:, 3] / 256)
    return np.sort(depths)[: -_DEFECTS - 1 : -1]
