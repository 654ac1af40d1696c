"""A hand as a mask: how it is cut from a grey picture, and where it ends and the arm begins."""

import cv2
import numpy as np
from numpy.typing import NDArray

from signwire.arrays import Flags, Floats

Grey = NDArray[np.uint8]
"""(height, width)."""

# In radii of the largest circle that fits in the palm.
_WRIST_RADII = 1.5  # From the circle's centre to the wrist's landmark.
_FLESH_RADII = 0.22  # From a landmark to the skin.
_LEAST_ARM_RADII = 0.9  # An arm is wider than this, and a finger is not.
# A forearm or a sleeve can be thicker than the palm, which is at least this share as thick.
_LEAST_PALM_SHARE = 0.8


def rim(picture: np.ndarray) -> np.ndarray:
    """The outermost pixels."""
    return np.concatenate([picture[0], picture[-1], picture[1:-1, 0], picture[1:-1, -1]])


def otsu_silhouette(grey: Grey) -> Flags:
    """The largest patch of the tone, light or dark, that is rarer at the rim than within it."""
    smooth = cv2.GaussianBlur(grey, (3, 3), 0)
    light = cv2.threshold(smooth, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1] > 0
    return largest_patch(light if rim(light).mean() < light.mean() else ~light)


def largest_patch(mask: Flags) -> Flags:
    count, patches, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    return mask if count < 2 else np.asarray(patches == 1 + stats[1:, cv2.CC_STAT_AREA].argmax())


def hand_corners(silhouette: Flags) -> Floats:
    """Two corners, as (x, y), of the box that the landmarks would fill. It leaves out the arm."""
    solid = np.zeros(silhouette.shape, np.uint8)
    outlines, _ = cv2.findContours(
        silhouette.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    cv2.drawContours(solid, outlines, -1, 1, cv2.FILLED)
    depths = cv2.distanceTransform(np.pad(solid, 1), cv2.DIST_L2, 5)[1:-1, 1:-1][solid > 0]
    points = np.argwhere(solid)[:, ::-1].astype(float)
    radius = depths.max()
    entry = _arm_entry(solid, radius)
    if entry is not None:
        reach = np.linalg.norm(points - entry, axis=1)
        palm = (reach * (depths >= _LEAST_PALM_SHARE * radius)).argmax()
        # Fingers held together are nearly as thick. Climb from them, and the wrist stops the climb.
        while True:
            near = np.linalg.norm(points - points[palm], axis=1) <= depths[palm]
            if depths[deepest := (depths * near).argmax()] <= depths[palm]:
                break
            palm = deepest
        radius, outward = depths[palm], (entry - points[palm]) / max(reach[palm], 1)
        points = points[(points - points[palm]) @ outward <= (_WRIST_RADII + _FLESH_RADII) * radius]
    flesh = _FLESH_RADII * radius
    return np.array([points.min(axis=0) + flesh, points.max(axis=0) - flesh])


def _arm_entry(solid: Grey, radius: float) -> Floats | None:
    """The middle of what crosses the sides and the bottom, unless it is too thin for an arm."""
    crossing = solid.copy()
    crossing[:-1, 1:-1] = 0
    points = np.argwhere(largest_patch(crossing > 0))[:, ::-1]
    return points.mean(axis=0) if len(points) >= _LEAST_ARM_RADII * radius else None
