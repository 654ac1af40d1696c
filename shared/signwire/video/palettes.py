"""Brings a picture down to a GIF's 256 colours."""

import numpy as np
import PIL.Image

from signwire.arrays import Flags

_COLOURS = 256


def in_palette(picture: PIL.Image.Image, spare: Flags | None = None) -> PIL.Image.Image:
    """Exact if the colours fit. If they fit but for the `spare` pixels, only those change."""
    rgba = np.array(picture.convert("RGBA"))
    clear = rgba[..., 3] < 128
    rgba[..., 3] = 255
    rgba[clear] = 0
    packed = rgba.view(np.uint32)[..., 0]
    kept = np.unique(packed)
    if len(kept) > _COLOURS and spare is not None and not spare.all():
        kept = np.unique(packed[~spare])
    if len(kept) > _COLOURS:
        whole = PIL.Image.fromarray(rgba if clear.any() else rgba[..., :3])
        return whole.quantize(method=PIL.Image.Quantize.FASTOCTREE)
    palette = kept.view(np.uint8).reshape(-1, 4)
    indices = np.searchsorted(kept, packed).clip(max=len(kept) - 1)
    if (missing := kept[indices] != packed).any():
        from scipy.spatial import KDTree

        weights = np.array([1, 1, 1, 2])  # So that no colour is nearer to clear than to another.
        indices[missing] = KDTree(palette * weights).query(rgba[missing] * weights)[1]
    indexed = PIL.Image.fromarray(indices.astype(np.uint8))
    indexed.putpalette(palette[:, :3].tobytes())
    if clear.any():
        indexed.info["transparency"] = 0
    return indexed
