"""The real tracker and detector on rendered scenes, judged by the pixels that go out."""

import numpy as np
import pytest
from msgspec.structs import replace

from signwire.hands.rendering import Timeline
from signwire.messages import Cover, Seen, Tracked, Video, Watch
from signwire_censor.painting import OBSCURED_COLOUR
from signwire_censor.service import build
from signwire_landmarks import service as landmarks_service
from tests.standins import gestures
from tests.standins.edge import pictures, through
from tests.standins.gestures import film


@pytest.fixture(scope="module")
def landmarks(settings):
    return landmarks_service.build(settings)


@pytest.fixture
def censor(settings, landmarks):
    def run(shots, tracks=lambda seq: True, **changes):
        return through(landmarks, build(replace(settings, **changes)), shots, tracks)

    return run


def leaks(shots, sent):
    assert len(pictures(sent)) > len(shots) / 3
    return [seq for seq, image in pictures(sent).items() if shots[seq].shows_the_gesture(image)]


@pytest.mark.parametrize("fps", [10, 15, 30])
@pytest.mark.parametrize("scene", gestures.SCENES, ids=lambda scene: scene.__name__)
def test_no_frame_shows_the_gesture_whichever_frame_it_starts_on(censor, scene, fps):
    # Searches are a tenth of a second apart, so these starts fall in every phase of them.
    for start in range(6, 6 + -(-fps // 10)):
        shots = film(scene, fps, start)
        sent = censor(shots)
        assert any(shot.shows_the_gesture(shot.image) for shot in shots)
        assert leaks(shots, sent) == []
        assert len(pictures(sent)) >= len(shots) - 2
        assert not any(message.obscured for message in sent if isinstance(message, Video))
        assert [message.on for message in sent if isinstance(message, Cover)] == [True, False]


@pytest.mark.parametrize("scene", [gestures.second_hand, gestures.third_hand])
def test_the_other_hands_keep_their_letters_and_skeletons(censor, scene):
    shots = film(scene, 15, 8)
    sent = censor(shots)
    assert not any(shots[seq].hides_a_letter(image) for seq, image in pictures(sent).items())
    for video in (message for message in sent if isinstance(message, Video)):
        assert len(video.hands) == len(shots[video.seq].harmless)


def test_the_hand_that_made_it_is_shown_again_soon_after(censor):
    shots = film(gestures.in_a_word, 30, 15)
    hidden = [s for s, image in pictures(censor(shots)).items() if shots[s].hides_a_letter(image)]
    assert (shots[hidden[0]].time, shots[hidden[-1]].time) == pytest.approx((0.3, 0.87), abs=0.04)


def test_the_cover_holds_while_the_tracker_has_lost_the_hand(settings, landmarks):
    shots = film(gestures.sudden, 30, 0)
    blind = shots[-1]

    class Losing:
        def handle(self, message, now):
            lost = message.topic == "frame" and message.seq > 2
            return landmarks.handle(
                replace(message, pixels=blind.frame(0).pixels) if lost else message, now
            )

    assert leaks(shots, through(Losing(), build(settings), shots)) == []


@pytest.mark.parametrize("stalls_at", range(2, 10))
def test_when_tracking_stops_every_later_frame_is_wholly_obscured(censor, stalls_at):
    shots = film(gestures.rising, 15, 3)
    sent = censor(shots, tracks=lambda seq: seq < stalls_at)
    assert leaks(shots, sent) == []
    later = [image for seq, image in pictures(sent).items() if seq >= stalls_at]
    assert len(later) == len(shots) - stalls_at
    assert np.abs(np.array(later, int) - OBSCURED_COLOUR).max() <= 2


@pytest.mark.parametrize("skipped", [{8}, {9}, {7, 8}, {9, 10}, {8, 9, 10}, set(range(1, 40, 2))])
def test_frames_that_a_busy_tracker_skips_neither_leak_nor_flash(censor, skipped):
    for start in (6, 7, 8):
        shots = film(gestures.three_frames, 30, start)
        sent = censor(shots, tracks=lambda seq: seq not in skipped)
        assert leaks(shots, sent) == []
        assert not any(m.obscured for m in sent if isinstance(m, Video) and m.seq < 25)


@pytest.mark.parametrize("start", [6, 7, 8])
def test_with_no_delay_a_frame_still_waits_for_its_own_verdict(censor, start):
    shots = film(gestures.three_frames, 30, start)
    sent = censor(shots, censor_delay=0)
    assert leaks(shots, sent) == []
    assert not any(message.obscured for message in sent if isinstance(message, Video))


@pytest.mark.parametrize("scene", [gestures.turning, gestures.sinking])
def test_a_covered_finger_stays_covered_as_it_turns_or_its_palm_leaves(censor, scene):
    shots = film(scene, 15, 2, seconds=2.5)
    assert shots[-1].shows_the_gesture(shots[-1].image)
    assert leaks(shots, censor(shots)) == []


@pytest.mark.parametrize("twist", [30, 45, 120, 150, 240, 270, 330])
def test_a_hand_that_is_turned_from_the_start_is_covered(censor, twist):
    turned = gestures.placed(gestures.rude(twist), 240, 120)
    shots = film(lambda since, _: (turned if since >= 0 else None, []), 10, 2)
    assert leaks(shots, censor(shots)) == []


def test_three_frames_are_enough_at_sixty_a_second(censor):
    shots = film(gestures.in_a_word, 60, 12, seconds=0.4)
    assert leaks(shots, censor(shots)) == []


def test_an_index_that_follows_the_gesture_is_shown(censor):
    change = Timeline(2).hold(gestures.rude(twist=0), 0.2).show("d", 2)
    shots = film(
        lambda since, _: (None, [gestures.placed(change.at(since + 0.5).pose, 240, 140)]), 15, 0
    )
    sent = pictures(censor(shots))
    assert (shots[0].hides_a_letter(sent[0]), shots[-2].hides_a_letter(sent[len(shots) - 2])) == (
        True,
        False,
    )


@pytest.mark.parametrize("watched_from", [3, 12, 30, 99])
def test_covers_are_the_same_whenever_someone_starts_to_watch(settings, landmarks, watched_from):
    """By frame 30 the palm has gone, and the finger has been followed by its pixels alone."""
    shots = film(gestures.sinking, 15, 2, seconds=2.5)
    sent = through(landmarks, build(settings), shots, watched_from=watched_from)
    assert [message.on for message in sent if isinstance(message, Cover)] == [True, False]
    shown = pictures(sent)
    assert len(shown) >= len(shots) - watched_from
    assert not any(shots[seq].shows_the_gesture(image) for seq, image in shown.items())


def test_a_frame_whose_slot_is_reused_while_it_is_held_goes_out_obscured(settings):
    censor, (harmless, rude) = build(settings), film(gestures.sudden, 10, 1, seconds=0.1)
    slot = bytearray(harmless.image.tobytes() + b"first")
    frame = replace(harmless.frame(0), pixels=memoryview(slot), slot="a", stamp=b"first")
    for message in Watch(session="local"), frame, Seen(**frame.header(), hands=[], searched=True):
        censor.handle(message, 0)
    slot[:] = rude.image.tobytes() + b"later"
    (video,) = censor.tick(0.3)
    assert video.obscured
    assert np.abs(pictures([video])[0].astype(int) - OBSCURED_COLOUR).max() <= 2


def test_a_session_that_sends_only_landmarks_never_reaches_the_censor(settings, landmarks):
    points = gestures.placed(gestures.rude(), 240, 140).tolist()
    tracked = Tracked(session="app", stream=1, seq=0, time=0, hands=[points])
    heard = build(settings).wiring.hears
    (hands,) = landmarks.handle(tracked, 0)
    assert type(hands) not in {kind for kinds in heard.values() for kind in kinds}
    assert Tracked not in heard["gateway"]


def test_only_no_censor_lets_it_through(censor):
    shots = film(gestures.sudden, 10, 2)
    assert leaks(shots, censor(shots, censor=False)) == [2, 3, 4, 5, 6]
