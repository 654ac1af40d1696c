"""Photographs of harmless hands, retouched so that one chosen finger is raised.

Each edit is made for the index as for the middle finger, so its traces say nothing of which it is.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from signwire.arrays import Floats, Image
from signwire.hands.geometry import MIDDLE_KNUCKLE, PALM, WRIST, palm_length

KNUCKLES = INDEX, MIDDLE, RING, LITTLE = 5, 9, 13, 17
_FINGER_PALMS = 0.21  # A finger's width.
_RAISED_PALMS, _SHUT_PALMS = 1.5, 1.15  # From wrist to fingertip.


@dataclass(frozen=True)
class Photo:
    image: Image
    points: Floats  # (21, 2).

    @property
    def palm(self) -> float:
        return float(palm_length(self.points))

    def raises(self, knuckle: int) -> bool:
        return self._reach(knuckle) > _RAISED_PALMS

    def shuts(self, knuckle: int) -> bool:
        return self._reach(knuckle) < _SHUT_PALMS

    def shows(self, knuckle: int) -> bool:
        finger = self.finger(knuckle)
        return bool(((finger > 0) & (finger < self.image.shape[1::-1])).all())

    def faces_the_camera(self) -> bool:
        """From the side, one finger hides another and neither can be cut out."""
        return bool(np.linalg.norm(self.points[INDEX] - self.points[LITTLE]) > 0.5 * self.palm)

    def finger(self, knuckle: int) -> Floats:
        return self.points[knuckle : knuckle + 4]

    def stroke(self, points: Floats, fingers_wide: float = 1) -> Floats:
        """A mask along these points."""
        mask = np.zeros(self.image.shape[:2], np.uint8)
        width = max(1, round(fingers_wide * _FINGER_PALMS * self.palm))
        cv2.polylines(mask, [points.round().astype(np.int32)], False, 1, width)
        return mask.astype(np.float32)

    def body(self, fingers_wide: float = 1) -> Floats:
        """A mask of the palm, the thumb and the shut fingers."""
        shut = [self.finger(knuckle) for knuckle in KNUCKLES if self.shuts(knuckle)]
        palm = np.asarray(cv2.convexHull(self.points[PALM].astype(np.float32))[:, 0], np.float32)
        parts = [np.concatenate([palm, palm[:1]]), self.points[:5], *shut]
        mask = np.max([self.stroke(part, fingers_wide) for part in parts], axis=0)
        return np.asarray(cv2.fillConvexPoly(mask, palm.astype(np.int32), 1))

    def _reach(self, knuckle: int) -> float:
        return float(np.linalg.norm(self.points[knuckle + 3] - self.points[WRIST]) / self.palm)


def cut_down(photo: Photo, kept: int, rng: np.random.Generator) -> tuple[Image, Floats]:
    """Paints out every raised finger but one, down to a stump. Gives the picture and the tip."""
    raised = [knuckle for knuckle in KNUCKLES if not photo.shuts(knuckle)]
    spared = np.maximum(photo.body(), photo.stroke(photo.finger(kept), 1.1))
    gone, height = np.zeros_like(spared), rng.uniform(0.15, 0.85)
    for finger in (photo.finger(knuckle) for knuckle in raised if knuckle != kept):
        stump = finger[0] + height * (finger[1] - finger[0])
        spared = np.maximum(spared, photo.stroke(np.array([finger[0], stump]), 1.15))
        gone = np.maximum(gone, photo.stroke(np.vstack([stump, finger[1:]]), 1.9))
    hand = np.max([photo.body(2), *(photo.stroke(photo.finger(k), 1.9) for k in raised)], axis=0)
    room = (1 - hand)[..., None].repeat(3, axis=2)
    window = (round(0.9 * photo.palm),) * 2
    behind = cv2.blur(photo.image * room, window) / (cv2.blur(room, window) + 1e-4)
    return _blended(photo.image, behind, gone * (1 - spared)), photo.finger(kept)[3]


def graft(fist: Photo, donor: Photo, at: int, rng: np.random.Generator) -> tuple[Image, Floats]:
    """Stands the donor's index behind one knuckle of a fist. Gives the picture and the tip."""
    along = complex(*(fist.points[MIDDLE_KNUCKLE] - fist.points[WRIST]))
    wanted = along * rng.uniform(0.85, 1.1) * np.exp(1j * rng.normal(0, 0.1))
    root, *_, tip = donor.finger(INDEX)
    turn = wanted / complex(*(tip - root))
    matrix = np.array([[turn.real, -turn.imag], [turn.imag, turn.real]])
    warp = np.column_stack([matrix, fist.points[at] - matrix @ root])
    size = fist.image.shape[1::-1]
    skin = cv2.warpAffine(donor.image, warp, size, borderMode=cv2.BORDER_REPLICATE)
    mask = cv2.warpAffine(donor.stroke(donor.finger(INDEX), rng.uniform(0.8, 1.1)), warp, size)
    tint = (fist.image[fist.body(0.3) > 0].mean(axis=0) + 1) / (skin[mask > 0].mean(axis=0) + 1)
    # The finger that was shut there is painted over, or the fist would have five.
    others = [fist.stroke(fist.finger(knuckle)) for knuckle in KNUCKLES if knuckle != at]
    in_front = np.max([fist.stroke(fist.points[1:5]), *others], axis=0)
    return _blended(fist.image, skin * tint, mask * (1 - in_front)), warp @ [*tip, 1]


def _blended(image: Image, over: Floats, mask: Floats) -> Image:
    soft = cv2.GaussianBlur(mask, (0, 0), 0.8)[..., None]
    return np.asarray((image + soft * (over - image)).clip(0, 255), np.uint8)
