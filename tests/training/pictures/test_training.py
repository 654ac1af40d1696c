"""Trains on a few rendered hands, and reads the result as the classifier does."""

import shutil

import numpy as np
import pytest

from signwire.errors import SignwireError
from signwire.hands.rendering import draw_hand, handshape
from signwire.packs.pack import load_pack
from signwire.packs.pictures.crops import hand_crop
from signwire.packs.pictures.reading import PictureReader, model_path
from signwire_training.pictures import train_pictures
from signwire_training.pictures.doubles import can_render, double
from signwire_training.pictures.variation import Variations, chances
from tests.standins.hands import still

LETTERS = "alv"


def examples(each, wall, seed):
    rng, crops, hands = np.random.default_rng(seed), [], []
    for letter in LETTERS * each:
        hand = handshape(letter).turned(*rng.normal(0, 6, 3)).landmarks() * 30 + [60, 70, 0]
        image = np.full((120, 120, 3), wall, np.uint8)
        draw_hand(image, hand)
        crops.append(hand_crop(image, [hand]))
        hands.append([hand])
    return crops, [0, 1, 2] * each, hands


def train(model, folder, **options):
    crops, targets, hands = examples(3, wall=0, seed=0)
    hands[0] = []
    train_pictures(model, crops, targets, ["one"] * 9, 3, folder, landmarks=hands, **options)


@pytest.fixture(
    scope="module", params=[("cnn", "sgd"), ("hog-svm", "adam"), ("hog-svm", "sgd")], ids="-".join
)
def trained(request, tmp_path_factory):
    (model, optimizer), folder, epochs = request.param, tmp_path_factory.mktemp("pack"), []
    train(model, folder, size=28, optimizer=optimizer, on_epoch=lambda *each: epochs.append(each))
    return model, folder, epochs


@pytest.fixture(scope="module")
def unseen():
    return examples(4, wall=230, seed=1)[:2]


def test_it_reads_new_hands_before_another_wall(trained, unseen):
    model, folder, _ = trained
    crops, targets = unseen
    assert PictureReader(folder, model)(crops * 3).argmax(axis=1).tolist() == targets * 3


def test_either_hand_gets_the_same_answer(trained, unseen):
    reader, crops = PictureReader(trained[1], trained[0]), unseen[0]
    assert reader([crop[:, ::-1] for crop in crops]) == pytest.approx(reader(crops), abs=1e-5)


def test_the_curves_end_at_the_saved_model(trained, unseen):
    model, folder, epochs = trained
    (first_loss, _), *_, (last_loss, predict) = epochs
    assert last_loss < first_loss
    assert predict(unseen[0]) == pytest.approx(PictureReader(folder, model)(unseen[0]), abs=1e-3)


def test_no_crops_give_no_rows(trained):
    assert PictureReader(trained[1], trained[0])([]).shape == (0, 3)


@pytest.mark.parametrize("damage", ["missing", "empty", "cut", "other model", "landmark model"])
def test_a_damaged_model_is_refused_by_name(trained, tmp_path, damage):
    model, folder, _ = trained
    whole = model_path(folder, model).read_bytes()
    if damage == "other model":
        model = "cnn" if model == "hog-svm" else "hog-svm"
    path = model_path(tmp_path, model)
    if damage == "landmark model":
        shutil.copy(load_pack("asl").folder / "shapes.onnx", path)
    elif damage != "missing":
        path.write_bytes({"empty": b"", "cut": whole[: len(whole) // 2]}.get(damage, whole))
    with pytest.raises(SignwireError, match=path.name):
        PictureReader(tmp_path, model)


@pytest.mark.parametrize("size", [27, 129])
def test_a_size_out_of_range_is_refused(tmp_path, size):
    with pytest.raises(SignwireError, match="from 28 to 128"):
        train("cnn", tmp_path, size=size)


def test_a_long_take_does_not_drown_other_people_or_labels():
    targets = np.repeat([0, 0, 1], [5000, 40, 3])
    weights = chances(targets, np.repeat(["long", "short", "short"], [5000, 40, 3]))
    assert np.add.reduceat(weights, [0, 5000, 5040]) == pytest.approx([0.25, 0.25, 0.5])


def test_a_cut_out_hand_gets_new_backgrounds():
    crops, targets, _ = examples(1, wall=0, seed=0)
    drawn, _ = Variations(crops, np.array(targets), np.ones(3), 64, np.random.default_rng(0)).draw(
        99
    )
    assert np.median([np.ptp(crop[:4]) for crop in drawn]) > 20


def test_a_double_shows_both_hands_of_a_pair():
    crop = double([still("b", 0), still("b", 300)], np.random.default_rng(0))
    assert np.count_nonzero(np.diff(crop[64] > 40)) == 4


@pytest.mark.parametrize(
    "hands", [[], [np.zeros((21, 3))], [still("a")[:, :2]], [still("a") * [1, 1, np.nan]]]
)
def test_landmarks_without_depth_or_size_get_no_double(hands):
    assert not can_render(hands)
