"""From a folder of rendered pictures to a pack, and that pack in every command that takes one."""

import json

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from signwire.hands.rendering import draw_hand, spell
from signwire.messages import Hand
from signwire.packs.pack import load_pack
from signwire.packs.pictures.crops import hand_crop
from signwire.recordings import Take, read_recording, stack_hands, write_recording
from signwire.video.writing import write_video
from signwire_classifier.reader import open_reader
from signwire_classifier.trails import scene_of
from signwire_cli.main import signwire
from signwire_training.teaching import mlp
from tests.standins.hands import still

SIGNS = {"w": "Ñ", "l": "B", "a": "c"}


def invoke(*arguments):
    result = CliRunner().invoke(signwire, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def photograph(letter, number):
    hand = still(letter, 140 + 3 * number, 170, 60 + 3 * number)
    image = np.full((300, 300, 3), 30 + 12 * number, np.uint8)
    draw_hand(image, hand)
    return image, hand


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictures")
    for letter, label in SIGNS.items():
        (folder / label).mkdir()
        for number, suffix in enumerate([".JPG", ".png", ".webp"] * 2):
            cv2.imwrite(folder / label / f"{number}{suffix}", photograph(letter, number)[0])
    (folder / "B" / "broken.jpg").write_text("not a picture")
    return folder


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    path = tmp_path_factory.mktemp("video") / "word.mp4"
    write_video(path, spell("law", fps=15, size=(320, 240)), 15)
    return path


@pytest.fixture(scope="module", params=["mlp", "cnn --size 28", "hog-svm"])
def trained(request, pictures, tmp_path_factory):
    if request.param != "mlp":
        pytest.importorskip("torch", reason="run `python3 tasks.py install train`")
    folder = tmp_path_factory.mktemp("packs") / "mine"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(mlp, "STEPS_AN_EPOCH", 20)  # Three unlike signs need few.
        return folder, invoke("train", pictures, "-o", folder, "--model", *request.param.split())


def test_an_unreadable_picture_is_counted_and_the_rest_are_learned(trained):
    assert "Still signs: b, c, ñ." in trained[1]
    assert "cannot be read: 1." in trained[1]


def test_the_pack_transcribes_classifies_and_evaluates(trained, pictures, video):
    def run(*arguments):
        return json.loads(invoke(*arguments, "--json", "--alphabet", trained[0]).splitlines()[-1])

    assert run("transcribe", video)["text"] == "bcñ"
    assert run("classify", pictures / "Ñ" / "1.png")["label"] == "ñ"
    score = run("evaluate", pictures)
    assert (score["value"], score["items"]) == (1, 18)


def test_crops_alone_train_a_pack_and_are_enough_to_read_by(tmp_path):
    """As a fixed box gives them, with no landmarks."""
    pytest.importorskip("torch", reason="run `python3 tasks.py install train`")
    for letter in "wl":
        crops = np.array(
            [hand_crop(image, [hand]) for image, hand in map(photograph, letter * 9, range(9))]
        )
        write_recording(
            tmp_path / f"{letter}.npz", [Take(stack_hands([[]] * 9), letter, "", 9, crops)]
        )
    invoke("train", tmp_path, "-o", tmp_path / "pack", "--model", "hog-svm")
    word = np.concatenate([read_recording(tmp_path / f"{x}.npz")[0].crops for x in "wlw"])
    write_recording(tmp_path / "word.npz", [Take(stack_hands([[]] * 27), "", "", 15, word)])
    heard = invoke("transcribe", tmp_path / "word.npz", "--alphabet", tmp_path / "pack")
    assert heard.endswith(": wlw\n")

    hands = [
        Hand(id=3, box=(0, 0, 160, 200), landmarks=None, crop=crops[0].tobytes()),
        Hand(id=4, box=None, landmarks=None),
        Hand(id=5, box=(0, 0, 160, 200), landmarks=None, crop=b"short"),
    ]
    ((seen, lost),) = open_reader(load_pack(str(tmp_path / "pack"))).read([scene_of(2.5, hands)])
    assert (seen.id, seen.moment, seen.in_view, lost.in_view) == (3, 2.5, True, False)
    assert (seen.probabilities["l"] > 0.9, seen.probabilities["rest"]) == (True, 0)
