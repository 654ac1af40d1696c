"""What the raised-finger check learns from: renders, photographs and retouched photographs."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm, trange

from signwire.arrays import Floats, Image
from signwire.hands.geometry import MIDDLE_KNUCKLE, MIDDLE_TIP, WRIST, palm_length
from signwire.hands.raised_finger import finger_crop, stands_alone, straight_middle_finger, suspect
from signwire.hands.rendering import Pose, draw_hand, handshape
from signwire.hands.tracking import Tracker
from signwire.hands.tracking.networks import LandmarkReader
from signwire.hands.tracking.regions import Region
from signwire.video.pictures import read_picture
from signwire_training.middle_finger.posing import harmless_pose, rude_pose
from signwire_training.middle_finger.retouching import (
    INDEX,
    KNUCKLES,
    MIDDLE,
    Photo,
    cut_down,
    graft,
)

Example = tuple[Image, bool]  # A crop, and whether its raised finger is the middle one.

LOOSE_PX = 88  # Leaves room to shift and turn the crop.
_SCENE_PX, _PALM_PX, _PHOTO_PALM_PX = 160, (34, 54), 60
_BLACK = 30
_MISS_PALMS = 0.6  # A reading further off than this would frame something else.


def read_photos(paths: list[Path], tracker: Tracker) -> Iterator[Photo]:
    for path in tqdm(paths, "Photographs", disable=None):
        image = read_picture(path)
        for hand in tracker.find(image):
            scale = _PHOTO_PALM_PX / float(palm_length(hand.landmarks))
            small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            yield Photo(np.asarray(small, np.uint8), hand.landmarks[:, :2] * scale)


def with_clutter(photos: list[Photo], rng: np.random.Generator) -> Iterator[Photo]:
    """A hand that was cut out on black is put before other things, which may look like fingers."""
    cut_out = [(photo.image.max(axis=2) < _BLACK).mean() > 0.3 for photo in photos]
    rooms = [photo.image for photo, black in zip(photos, cut_out, strict=True) if not black]
    for photo, black in zip(photos, cut_out, strict=True):
        if not black:
            yield photo
            continue
        height, width = photo.image.shape[:2]
        for _ in range(2):
            room = _patch(rooms[rng.integers(len(rooms))], max(height, width), rng)
            empty = photo.image.max(axis=2, keepdims=True) < _BLACK
            yield replace(photo, image=np.where(empty, room[:height, :width], photo.image))


def photographed(photos: list[Photo]) -> Iterator[Example]:
    """Every hand is shown, since the tracker may overlook any finger. Suspects count for more."""
    for photo in photos:
        wrist, finger = photo.points[WRIST], suspect(photo.points)
        yield _crop(photo.image, wrist, straight_middle_finger(photo.points)[-1]), False
        if finger is not None:
            example = _crop(photo.image, wrist, finger[-1]), False
            yield from [example] * (6 if stands_alone(photo.points) else 1)


def retouched(photos: list[Photo], count: int, rng: np.random.Generator) -> Iterator[Example]:
    photos = [photo for photo in photos if photo.faces_the_camera()]
    fists = [photo for photo in photos if all(map(photo.shuts, KNUCKLES))]
    donors = [photo for photo in photos if photo.raises(INDEX) and photo.shows(INDEX)]
    pairs = [photo for photo in donors if photo.raises(MIDDLE)]
    for _ in trange(count // 4, desc="Retouching", disable=None):
        fist, donor, pair = (each[rng.integers(len(each))] for each in (fists, donors, pairs))
        for knuckle in INDEX, MIDDLE:
            image, tip = graft(fist, donor, knuckle, rng)
            yield _crop(image, fist.points[WRIST], tip), knuckle == MIDDLE
            image, tip = cut_down(pair, knuckle, rng)
            yield _crop(image, pair.points[WRIST], tip), knuckle == MIDDLE


def rendered(
    photos: list[Photo], read: LandmarkReader, count: int, rng: np.random.Generator
) -> Iterator[Example]:
    """Framed as the tracker reads them, where it finds the raised finger."""
    for _ in trange(count, desc="Renders", disable=None):
        rude = rng.random() < 0.42
        points, tip = _posed(rude, rng)
        scene = _scene(points, photos[rng.integers(len(photos))].image, rng)
        wrist, hand = points[WRIST], read(scene, Region.around_hand(points))
        finger = suspect(hand.landmarks) if hand else None
        if hand and finger is not None:
            miss = np.linalg.norm((finger[-1] - tip)[:2]) / palm_length(points)
            if miss < _MISS_PALMS or not rude:
                wrist, tip = hand.landmarks[WRIST], finger[-1]
        yield _crop(scene, wrist, tip), rude


def _crop(image: Image, wrist: Floats, tip: Floats) -> Image:
    return finger_crop(image, wrist, tip, LOOSE_PX)


def _patch(photo: Image, size: int, rng: np.random.Generator) -> Image:
    x, y = rng.uniform(0, photo.shape[1::-1])
    patch = Region(x, y, rng.uniform(0.2, 0.9) * size, rng.uniform(0, 7))
    return patch.crop(photo, size, cv2.BORDER_REFLECT)


def _posed(rude: bool, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """A hand of any build, seen from any side, and the tip of its suspect finger."""
    while True:
        turn = np.array([rng.uniform(0, 360), rng.normal(0, 15), rng.normal(0, 60)])
        points = replace(_pose(rude, rng), turn=turn).landmarks()
        digits = points[1:].reshape(5, 4, 3)
        digits += (digits - digits[:, :1]) * rng.normal(rng.normal(0, 0.07), 0.03, (5, 1, 1))
        digits += (digits[:, :1] - digits[2, 0]) * rng.uniform(-0.12, 0.15)
        points = (points - points[MIDDLE_KNUCKLE]) * rng.uniform(*_PALM_PX)
        points[:, :2] += _SCENE_PX / 2
        if rude and stands_alone(points, MIDDLE_TIP):
            return points, points[MIDDLE_TIP]
        if not rude and (finger := suspect(points)) is not None:
            return points, finger[-1]


def _pose(rude: bool, rng: np.random.Generator) -> Pose:
    kind = rng.random()
    if not rude and kind < 0.35:
        letter = handshape(rng.choice(list("ddddgglxpqiiiyst")))
        return replace(letter, joints=rng.normal(letter.joints, [8, 3, 3, 8, 8]))
    if not rude and kind < 0.5:
        return harmless_pose(rng)
    pose = rude_pose(rng)
    if rng.random() < 0.65:  # A tight fist, which gives the fewest clues.
        shut = [1, 3, 4]
        pose.joints[shut] = rng.normal(handshape("s").joints[shut], [6, 2, 2, 5, 8])
    if not rude:
        pose.joints[[1, 2]] = pose.joints[[2, 1]]
    return pose


def _scene(points: Floats, photo: Image, rng: np.random.Generator) -> Image:
    """The hand, in any skin and light, before a patch of a photograph or of colour."""
    drawn = np.full((_SCENE_PX, _SCENE_PX, 3), (0, 255, 0), np.uint8)
    draw_hand(drawn, points)
    # Keyed out of a green screen. Skin is redder than it is green, so a mixed pixel shows.
    solid = (drawn[..., 2:] > drawn[..., 1:2] * 1.1).astype(np.float32)
    cover = cv2.GaussianBlur(solid, (3, 3), 0.6)[..., None]
    hand = cv2.GaussianBlur(drawn * solid, (3, 3), 0.6) / (cover + 1e-6)

    def blotches(cells: int, spread: float, channels: int = 1) -> Floats:
        coarse = rng.normal(0, rng.uniform(0, spread), (cells, cells, channels)).astype(np.float32)
        return np.atleast_3d(cv2.resize(coarse, (_SCENE_PX, _SCENE_PX)))

    usual = np.array([105, 130, 185], np.float32)
    tone = usual * rng.uniform(0.4, 1.3) * rng.normal(1, 0.08, 3)
    skin = tone * (hand / usual) ** np.float32(rng.uniform(0.4, 1.6))
    skin *= np.exp(blotches(5, 0.3) + blotches(20, 0.1) + blotches(70, 0.08))
    if rng.random() < 0.6:
        room = _patch(photo, _SCENE_PX, rng) * rng.normal(1, 0.15, 3)
    else:
        room = np.add(
            rng.uniform(20, 220) + blotches(2, 40, 3), blotches(int(rng.integers(3, 20)), 40)
        )
    return np.asarray((room + cover * (skin - room)).clip(0, 255), np.uint8)
