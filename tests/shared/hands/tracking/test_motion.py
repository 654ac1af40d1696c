import numpy as np
import pytest

from signwire.hands.geometry import Sighting
from signwire.hands.tracking.motion import Lookout
from signwire.hands.tracking.regions import Region


def scene(patch_x=None, shade=200):
    image = np.full((480, 640, 3), 90, np.uint8)
    if patch_x is not None:
        image[300:380, patch_x : patch_x + 60] = shade
    return image


def flicker(count):
    return [scene(500, shade=140 + 20 * (n % 5)) for n in range(count)]


def search_times(frames, fps, hands=()):
    lookout = Lookout()
    return [n / fps for n, f in enumerate(frames) if lookout.area_to_search(f, n / fps, hands)]


def test_a_still_noisy_scene_is_only_swept_once_a_second():
    noise = np.random.default_rng(0).normal(0, 6, (4, 480, 640, 3))
    frames = list((scene() + noise).astype(np.uint8)) * 20
    assert search_times(frames, 32) == [0, 1, 2]


@pytest.mark.parametrize(("fps", "gap_s"), [(10, 0.1), (15, 1 / 15), (25, 0.08), (30, 0.1)])
def test_motion_is_searched_as_seldom_as_a_tenth_of_a_second_allows(fps, gap_s):
    assert np.diff(search_times(flicker(fps), fps)) == pytest.approx(gap_s)


def test_motion_after_stillness_is_searched_at_once_and_where_it_is():
    lookout = Lookout()
    for n in range(10):
        lookout.area_to_search(scene(), n / 30, [])
    area = lookout.area_to_search(scene(500), 10 / 30, [])
    assert (area.x, area.y) == pytest.approx((530, 340), abs=15)
    assert area.side < 640


def test_a_change_too_slow_to_see_between_frames_adds_up():
    frames = [scene(500, shade=90 + n) for n in range(25)]
    assert len(search_times(frames, 30)) == 2


def test_a_followed_hand_does_not_set_off_searches():
    hand = Sighting(np.linspace((500, 300, 0), (560, 380, 0), 21), right=1)
    assert search_times(flicker(25), 30, [hand]) == [0]


def test_a_lost_hand_is_sought_everywhere_though_nothing_moved():
    lookout = Lookout()
    lookout.area_to_search(scene(), 0, [])
    lookout.report_loss(0.03)
    assert lookout.area_to_search(scene(), 0.03, []) == Region.whole(scene())


def test_an_edge_that_sways_is_searched_only_once_it_has_gone_somewhere():
    swaying = [scene(500 + 2 * (n % 2), shade=160) for n in range(25)]
    assert search_times(swaying, 30) == [0]
    assert len(search_times([scene(500 + n, shade=160) for n in range(25)], 30)) > 3
    eager = Lookout(eager=True)
    assert all(eager.area_to_search(frame, n / 30, []) for n, frame in enumerate(swaying))


def test_it_knows_where_the_motion_was_even_when_a_sweep_is_due():
    lookout = Lookout()
    lookout.area_to_search(scene(), 0, [])
    assert lookout.area_to_search(scene(500), 5, []) == Region.whole(scene())
    assert lookout.saw_motion_in(Region(530, 340, 100))
    assert not lookout.saw_motion_in(Region(130, 340, 100))
