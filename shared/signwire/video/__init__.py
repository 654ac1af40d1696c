"""Reading and writing videos and pictures."""

# PyAV and OpenCV each bundle X11 libraries. If PyAV's load first, opening a window hangs.
import cv2  # noqa: F401
