import cv2
import numpy as np
import pytest

from signwire.hands.rendering import handshape
from signwire.hands.tracking.regions import Region


@pytest.mark.parametrize("angle", [0, 0.7, -2.5])
def test_a_point_of_a_crop_maps_back_to_where_it_was(angle):
    image = cv2.circle(np.zeros((200, 300, 3), np.uint8), (170, 80), 3, (255, 0, 0), -1)
    region = Region(150, 100, 120, angle)
    rows, columns = np.nonzero(region.crop(image, 224, cv2.BORDER_CONSTANT)[..., 0] > 127)
    spot = np.array([columns.mean(), rows.mean()])
    assert region.to_picture(spot, 224) == pytest.approx((170, 80), abs=0.3)


def test_the_region_turns_with_the_hand():
    upright = handshape("b").landmarks() * 100
    on_its_side = upright[:, [1, 0, 2]] * (-1, 1, 1)
    before, after = Region.around_hand(upright), Region.around_hand(on_its_side)
    assert after.angle - before.angle == pytest.approx(np.pi / 2)
    assert (after.x, after.y, after.side) == pytest.approx((-before.y, before.x, before.side))


@pytest.mark.parametrize(
    ("other", "overlap"),
    [(Region(5, 0, 10), 1 / 3), (Region(1, 1, 5), 1 / 4), (Region(20, 20, 10), 0)],
)
def test_overlap_is_intersection_over_union(other, overlap):
    assert Region(0, 0, 10).overlap(other) == pytest.approx(overlap)
