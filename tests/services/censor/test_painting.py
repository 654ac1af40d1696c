import cv2
import numpy as np
import pytest

from signwire.hands.tracking import open_tracker
from signwire_censor.boxes import Covering, reach_box
from signwire_censor.painting import painted
from tests.standins import gestures


@pytest.mark.parametrize("style", ["box", "pixelate", "blur"])
def test_no_style_leaves_a_hand_to_find_or_touches_the_rest(settings, style):
    shot = gestures.film(gestures.sudden, 10, 0)[0]
    left, top, right, bottom = (box := reach_box(shot.rude)).astype(int)
    covered = painted(shot.image, Covering(margins=[box]), style)
    tracker = open_tracker(settings)
    assert (len(tracker.find(shot.image)), len(tracker.find(covered))) == (1, 0)
    changed = cv2.boundingRect((covered != shot.image).any(axis=2).astype(np.uint8))
    assert changed == pytest.approx((left, top, right - left, bottom - top), abs=2)


def test_a_harmless_hand_is_spared_from_a_margin_but_never_from_the_rude_hand_itself():
    boxes = [np.array([left, 0, right, 0.5]) for left, right in [(-5, 7), (2, 9), (0, 3)]]
    covered = painted(
        np.full((1, 10, 3), 255, np.uint8), Covering(*([box] for box in boxes)), "box"
    )
    assert (covered[0, :, 0] == 255).tolist() == [False] * 4 + [True] * 6
