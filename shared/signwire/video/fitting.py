"""Fits pictures of any size to a video, which has only one."""

import cv2
import numpy as np

from signwire.arrays import Image


def even_size(image: Image) -> tuple[int, int]:
    """Width and height. Video stores colour for blocks of 2 by 2, so an odd side gains a line."""
    height, width = image.shape[:2]
    return width + width % 2, height + height % 2


def fitted(image: Image, size: tuple[int, int]) -> Image:
    """The picture at an even `size`, between black bars if its shape is another."""
    width, height = size
    rows, columns = image.shape[:2]
    if (columns, rows) == size:
        return image
    if even_size(image) == size:
        return np.pad(image, ((0, rows % 2), (0, columns % 2), (0, 0)), mode="edge")
    scale = min(width / columns, height / rows)
    columns, rows = max(1, round(columns * scale)), max(1, round(rows * scale))
    top, left = (height - rows) // 2, (width - columns) // 2
    canvas = np.zeros((height, width, 3), np.uint8)
    canvas[top : top + rows, left : left + columns] = cv2.resize(image, (columns, rows))
    return canvas
