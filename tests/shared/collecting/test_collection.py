import numpy as np
import pytest

from signwire.collecting.collection import Collection, Kept
from signwire.collecting.recorder import Recorder
from signwire.errors import SignwireError
from signwire.hands.rendering import Timeline
from tests.standins.hands import held, moments, still


def recorded(label, timed, moving=False, crop=lambda time: None):
    recorder = Recorder(label, "me", moving)
    for time, hands in timed:
        recorder.add(time, hands, crop(time))
    return recorder


def test_a_held_hand_is_kept_once_and_a_later_take_adds_only_what_is_new(tmp_path):
    assert Collection(tmp_path).add(recorded("m", held(still("m")))) == Kept(1, 29)
    assert Collection(tmp_path).add(recorded("m", held(still("m", x=200, palm=150)))) == Kept(0, 30)
    assert Collection(tmp_path).add(recorded("m", held(still("n")))) == Kept(1, 29)
    assert Collection(tmp_path).add(recorded("n", held(still("n")))) == Kept(1, 29)
    assert [take.label for take in Collection(tmp_path).takes()] == ["m", "m", "n"]


def test_pictures_with_no_landmarks_are_told_apart_by_where_their_greys_lie(tmp_path):
    half = np.repeat(np.array([[40], [200]], np.uint8), 64, axis=0) * np.ones(128, np.uint8)
    pictures = [half, half + 1, half.T, half.T]
    recorder = recorded("a", enumerate([[]] * 4), crop=pictures.__getitem__)
    assert Collection(tmp_path).add(recorder) == Kept(2, 2)


def test_the_hand_s_rise_and_drop_are_no_part_of_a_still_sign():
    takes = recorded("b", moments(Timeline().show("b", 1).drop())).takes()
    heights = [take.xyz[0, 0, 0, 1] for take in takes]
    assert (len(heights) > 25, np.ptp(heights) < 25) == (True, True)


def test_a_moving_sign_keeps_its_timing_though_frames_were_dropped():
    timeline = Timeline().spell("z")
    uneven = [each for index, each in enumerate(moments(timeline)) if index % 3 != 1]
    (take,) = recorded("z", uneven, moving=True).takes()
    assert len(take.xyz) / take.fps == pytest.approx(timeline.seconds, abs=0.1)


@pytest.mark.parametrize("label", ["../x", "é", "thank you", "*"])
def test_any_label_stays_in_the_folder_and_apart_from_others(tmp_path, label):
    collection = Collection(tmp_path / "takes")
    for name in (label, "x"):
        collection.add(recorded(name, held(still("a"))))
    assert [take.label for take in collection.takes(label)] == [label]
    assert len(list(collection.folder.iterdir())) == 2


def test_a_folder_that_cannot_be_written_is_found_before_anyone_signs(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SignwireError, match="Cannot save takes"):
        Collection(tmp_path / "file/takes").open()
