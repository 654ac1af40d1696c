"""Endless variations on a few crops: other hands, cameras, lamps and rooms."""

from collections.abc import Sequence

import cv2
import numpy as np

from signwire.arrays import Floats, Integers
from signwire.packs.pictures.crops import Grey, resized
from signwire.packs.pictures.silhouettes import rim

_TILT_DEG = 11.0  # These five are standard deviations.
_ZOOM = 0.09
_STRETCH = 0.07
_SHIFT = 0.035  # Of the side.
_BEND = 0.013  # Of the side, at each point of a coarse grid.
# A hand is cut out if this share of the rim is within a few levels of one grey.
_FLAT_RIM_SHARE, _FLAT_LEVELS = 0.7, 4
_NEW_BACKDROP_SHARE = 0.85
_SCENES, _FIELDS = 400, 256
# Past this many crops of a label, a group counts no more, so that a long take outweighs no one.
_FULL_GROUP = 40


def chances(targets: Integers, groups: np.ndarray) -> Floats:
    """How often to draw each crop: labels evenly, and within one, groups by the root of size."""
    _, group_ids = np.unique(groups, return_inverse=True)
    _, cells, counts = np.unique(
        np.stack([targets, group_ids]), axis=1, return_inverse=True, return_counts=True
    )
    weights = (np.sqrt(np.minimum(counts, _FULL_GROUP)) / counts)[cells]
    weights /= np.bincount(targets, weights)[targets]
    return np.asarray(weights / weights.sum())


class Variations:
    """Draws crops, never the same twice, as squares of `size`."""

    def __init__(
        self,
        crops: Sequence[Grey],
        targets: Integers,
        weights: Floats,
        size: int,
        rng: np.random.Generator,
        strength: float = 1.0,
    ) -> None:
        self._targets, self.size, self._rng, self._strength = targets, size, rng, strength
        self._chances = weights / weights.sum()
        side = min(size * 5 // 4, len(crops[0]))
        self._crops = [_full_range(resized(crop, side, side)) for crop in crops]
        self._cutouts = [_cutout(crop, side) for crop in crops]
        self._fields = [self._field(int(rng.integers(3, 6))) for _ in range(_FIELDS)]
        self._scenes = [self._scene(crops[int(rng.integers(len(crops)))]) for _ in range(_SCENES)]
        self._noise = rng.standard_normal((2 * size, 2 * size), np.float32)
        across = (np.arange(size, dtype=np.float32) + 0.5) / size - 0.5
        self._grid = np.meshgrid(across, across)

    def __len__(self) -> int:
        return len(self._crops)

    def draw(self, count: int) -> tuple[list[Grey], Integers]:
        chosen = self._rng.choice(len(self), count, p=self._chances)
        return [self._filmed(self._placed(index)) for index in chosen], self._targets[chosen]

    def _placed(self, index: int) -> Floats:
        """The crop mirrored, tilted, zoomed and bent, and if it is cut out, somewhere else."""
        rng, crop, cutout = self._rng, self._crops[index], self._cutouts[index]
        tilt, zoom, stretch, shear, *shift = (
            np.clip(rng.standard_normal(6), -2.2, 2.2) * self._strength
        ).tolist()
        cosine, sine = np.cos(np.radians(tilt * _TILT_DEG)), np.sin(np.radians(tilt * _TILT_DEG))
        mirror = 1 if rng.random() < 0.5 else -1
        shape = [[mirror * (1 + stretch * _STRETCH), shear * _STRETCH], [0, 1]]
        matrix = np.array([[cosine, -sine], [sine, cosine]]) @ shape * (1 + zoom * _ZOOM)
        (x, y), side = self._grid, len(crop)
        from_x, from_y = (
            (a * x + b * y + self._pick(self._fields) * (_BEND * self._strength)) * side
            + ((0.5 + offset * _SHIFT) * side - 0.5)
            for (a, b), offset in zip(matrix.tolist(), shift, strict=True)
        )

        def moved(picture: Grey) -> Floats:
            warped = cv2.remap(
                picture, from_x, from_y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
            )
            return warped.astype(np.float32) / 255

        hand = moved(crop)
        if cutout is None or rng.random() > _NEW_BACKDROP_SHARE:
            return hand
        scene = self._pick(self._scenes) * rng.uniform(0.4, 1.2)
        hand = hand ** rng.uniform(0.4, 1.2) * rng.uniform(0.35, 1.2)
        return scene + (hand - scene) * moved(cutout)

    def _filmed(self, picture: Floats) -> Grey:
        """Under another lamp, through another camera."""
        rng, size = self._rng, self.size
        picture = picture * (1 + 0.08 * self._pick(self._fields)) * 0.9
        if rng.random() < 0.3:
            picture += rng.uniform(0.05, 0.2) * (self._pick(self._scenes) - 0.5)
        picture = np.clip(picture, 1e-3, 1) ** float(np.exp(rng.normal(0, 0.35)))
        if rng.random() < 0.1:
            picture = 1 - picture
        if rng.random() < 0.35:
            picture = np.asarray(
                cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.004, 0.013) * size)
            )
        gain = rng.uniform(0.4, 1.2)
        top, left = rng.integers(size, size=2)
        noise = self._noise[top : top + size, left : left + size] * rng.uniform(0, 0.012)
        picture = picture * gain + rng.uniform(0, max(1 - gain, 0) * 0.7) + noise
        return np.asarray(cv2.convertScaleAbs(picture, alpha=255), np.uint8)

    def _pick(self, pictures: list[Floats]) -> Floats:
        return pictures[self._rng.integers(len(pictures))]

    def _field(self, points: int) -> Floats:
        """Smooth noise, of about unit spread."""
        coarse = self._rng.standard_normal((points, points), np.float32)
        return np.asarray(cv2.resize(coarse, (self.size,) * 2, interpolation=cv2.INTER_CUBIC))

    def _scene(self, crop: Grey) -> Floats:
        """A made-up room, from 0 to 1: a wall or the corner of a crop, with things before it."""
        rng, size = self._rng, self.size
        scene = np.full((2 * size, 2 * size), rng.integers(60, 256), np.uint8)
        if rng.random() < 0.4:
            part = np.rot90(crop, int(rng.integers(4)))[: len(crop) // 3, : len(crop) // 2]
            scene = np.maximum(resized(np.ascontiguousarray(part), 2 * size, 2 * size), 40)
        for _ in range(rng.choice([0, 1, 3, 6, 12])):
            start, end = rng.integers(-size // 2, size * 5 // 2, (2, 2)).tolist()
            tone, kind = int(rng.integers(256)), rng.integers(3)
            if kind == 0:
                cv2.rectangle(scene, start, end, tone, cv2.FILLED)
            elif kind == 1:
                cv2.line(scene, start, end, tone, int(rng.integers(1, size // 5)))
            else:
                cv2.circle(scene, start, int(rng.integers(2, size // 2)), tone, cv2.FILLED)
        soft = cv2.GaussianBlur(scene, (0, 0), rng.uniform(0.01, 0.05) * size)
        lit = resized(np.asarray(soft, np.uint8), size, size) * (1 + 0.1 * self._pick(self._fields))
        return np.asarray(lit / 255, np.float32)


def _full_range(crop: Grey) -> Grey:
    """So that a faint picture survives what is done to it."""
    return np.asarray(cv2.normalize(crop, crop.copy(), 0, 255, cv2.NORM_MINMAX), np.uint8)


def _cutout(crop: Grey, side: int) -> Grey | None:
    """How much of each pixel is hand, from 0 to 255, if the crop's backdrop is one flat grey."""
    backdrop = np.median(rim(crop))
    if (abs(rim(crop) - backdrop) <= _FLAT_LEVELS).mean() < _FLAT_RIM_SHARE:
        return None
    hand = cv2.medianBlur((abs(crop - backdrop) > 3 * _FLAT_LEVELS).astype(np.uint8) * 255, 3)
    # The outermost pixels are part backdrop, and would draw a line round the hand.
    return resized(np.asarray(cv2.erode(hand, np.ones((3, 3), np.uint8)), np.uint8), side, side)
