"""A drawn room and a rendered hand, recoloured as a blue glove, stand in for a camera."""

import cv2
import numpy as np
import pytest

from signwire.errors import SignwireError
from signwire.hands.rendering import draw_hand
from signwire.packs.pictures.crops import hand_crop
from signwire.packs.pictures.roi import Roi
from tests.standins.hands import still

BOX = (0.2, 0.1, 0.8, 1.0)
_RNG = np.random.default_rng(0)
ROOM = cv2.resize(_RNG.integers(110, 190, (9, 12, 3), np.uint8), (320, 240))
NOISE = _RNG.normal(0, 4, (5, *ROOM.shape)).astype(np.float32)


def hand(letter, x=160):
    return still(letter, x, 135, palm=48)


def gloved(letter, x=160):
    skin = np.zeros_like(ROOM)
    draw_hand(skin, hand(letter, x))
    return np.where(skin[..., 2:] > 70, skin[..., 1:2] * [1.1, 0.5, 0.1], ROOM).astype(np.uint8)


class Camera:
    def __init__(self, fps=5):
        self.roi, self.fps, self.frames = Roi(BOX), fps, 0

    def show(self, image, seconds, light=(1, 1)):
        crops = []
        for gain in np.linspace(*light, round(seconds * self.fps), dtype=np.float32):
            frame = cv2.convertScaleAbs(image * gain + NOISE[self.frames % len(NOISE)])
            crops.append(self.roi.crop(frame, self.frames / self.fps))
            self.frames += 1
        return crops


def empty(crops):
    return all(crop is None for crop in crops)


def likeness(one, other):
    return np.corrcoef(one.ravel(), other.ravel())[0, 1]


@pytest.mark.parametrize("letter", "abglvy")
def test_a_glove_is_framed_as_its_landmarks_would_be(letter):
    camera = Camera()
    assert empty(camera.show(ROOM, 1))
    (crop,) = camera.show(gloved(letter), 0.2)
    assert likeness(crop, hand_crop(gloved(letter), [hand(letter)])) > 0.7
    assert empty(camera.show(ROOM, 1))


def test_a_still_hand_does_not_fade_even_as_the_light_changes():
    camera = Camera()
    camera.show(ROOM, 1)
    first, *_, last = camera.show(gloved("v"), 40, light=(1, 0.6))
    assert likeness(first, last) > 0.8
    assert empty(camera.show(ROOM, 1, light=(0.6, 0.6)))


def test_a_shadow_that_creeps_in_is_no_hand():
    camera, side = Camera(), np.linspace(0, 1, 320)[:, None] > 0.6
    for depth in np.linspace(0, 0.5, 60):
        assert empty(camera.show(ROOM * (1 - depth * side), 0.2))


def test_a_jump_in_exposure_is_no_hand():
    camera = Camera()
    assert empty(camera.show(ROOM, 1) + camera.show(ROOM, 1, light=(1.3, 1.3)))


def test_a_hand_that_was_there_at_the_start_leaves_no_ghost():
    camera = Camera()
    camera.show(gloved("b"), 2)
    assert empty(camera.show(ROOM, 1))
    (crop,) = camera.show(gloved("v"), 0.2)
    assert likeness(crop, hand_crop(gloved("v"), [hand("v")])) > 0.7


def test_a_hand_that_slides_out_leaves_no_ghost():
    camera = Camera(fps=30)
    for x in range(160, 340, 6):
        camera.show(gloved("b", x), 1 / 30)
    assert empty(camera.show(ROOM, 1)[-10:])


@pytest.mark.parametrize("fps", [1, 4])
def test_a_thing_left_in_the_box_becomes_background_after_a_minute(fps):
    camera, mug = Camera(fps), cv2.circle(ROOM.copy(), (160, 150), 30, (20, 20, 20), -1)
    camera.show(ROOM, 1)
    assert all(crop is not None for crop in camera.show(mug, 58))
    assert empty(camera.show(mug, 5)[-1:])


def test_another_video_starts_afresh():
    roi = Roi(BOX)
    roi.crop(ROOM, 10)
    assert roi.crop(gloved("v"), 0) is None
    assert roi.crop(ROOM[:100], 1) is None


@pytest.mark.parametrize("box", [(0.5, 0, 0.5, 1), (0, 0, 200, 200), (0, float("nan"), 1, 1)])
def test_a_box_outside_the_picture_is_refused(box):
    with pytest.raises(SignwireError, match="fractions of the picture"):
        Roi(box)


def test_a_box_of_one_pixel_is_empty():
    roi = Roi((0.5, 0.5, 0.5001, 0.5001))
    assert empty([roi.crop(ROOM, 0), roi.crop(gloved("b"), 1)])


@pytest.mark.parametrize("fps", [2, 30])
def test_a_camera_that_starts_black_sees_no_hand_until_one_comes(fps):
    camera = Camera(fps)
    camera.show(ROOM, 1, light=(0, 1))
    assert empty(camera.show(ROOM, 1)[-1:])
    assert not empty(camera.show(gloved("v"), 0.5))
