import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from signwire.errors import USER_ERROR_STATUS
from signwire.video.pictures import read_picture
from signwire.video.reading import read_video
from signwire.video.writing import write_video
from signwire_cli.main import signwire
from tests.standins import gestures


@pytest.fixture
def censor(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(signwire, ["censor", *map(str, arguments)])


@pytest.mark.parametrize(
    "scene", [*gestures.SCENES, gestures.creeping_in], ids=lambda scene: scene.__name__
)
def test_a_video_s_copy_has_every_frame_and_none_shows_the_gesture(censor, tmp_path, scene):
    shots = gestures.film(scene, 15, 7, seconds=2 if scene is gestures.creeping_in else 1.1)
    write_video(tmp_path / "in.mp4", [shot.image for shot in shots], 15)
    assert "covered" in censor("in.mp4", "-o", "out.mp4").output
    for shot, (time, image) in zip(shots, read_video(tmp_path / "out.mp4"), strict=True):
        assert time == pytest.approx(shot.time, abs=1e-3)
        assert not shot.shows_the_gesture(image)


def test_pictures_of_one_name_each_get_a_copy_and_a_bad_one_stops_none(censor, tmp_path):
    shots = gestures.film(gestures.third_hand, 10, 1)
    for folder, shot in zip("ab", shots, strict=False):
        (tmp_path / folder).mkdir()
        cv2.imwrite(str(tmp_path / folder / "x.png"), shot.image)
    (tmp_path / "bad.png").write_text("text")
    assert censor("a/x.png", "bad.png", "b/x.png", "-o", "out").exit_code == USER_ERROR_STATUS
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["x-2.png", "x.png"]
    assert (tmp_path / "out/x.png").read_bytes() == (tmp_path / "a/x.png").read_bytes()
    covered = read_picture(tmp_path / "out/x-2.png")
    assert (shots[1].shows_the_gesture(covered), shots[1].hides_a_letter(covered)) == (False, False)


@pytest.mark.parametrize("arguments", [("a.png", "-o", "a.png"), ("sub/a.png", "a.png", "-o", ".")])
def test_no_input_is_overwritten(censor, tmp_path, arguments):
    (tmp_path / "sub").mkdir()
    cv2.imwrite(str(tmp_path / "sub/a.png"), np.zeros((8, 8, 3), np.uint8))
    cv2.imwrite(str(tmp_path / "a.png"), gestures.film(gestures.sudden, 10, 0)[0].image)
    before = (tmp_path / "a.png").read_bytes()
    assert censor(*arguments).exit_code == USER_ERROR_STATUS
    assert (tmp_path / "a.png").read_bytes() == before


def test_real_pictures_of_the_gesture_are_covered(censor, data):
    report = censor(*data.glob("dev/gestures/images/cc9/*/*"), "-o", "out").output
    assert report.count("covered 1 hand") >= 13
