import json
import os
import subprocess
import sys

import numpy as np
import pytest

from signwire.downloads import hand_networks
from signwire.hands.rendering import draw_hand, handshape
from signwire.hands.tracking import loading
from signwire.hands.tracking.int8 import convolutions, ranges_path
from signwire.hands.tracking.networks import HAND_SIZE_PX
from signwire.inference import Network, read_graph

READ_A_PICTURE = """
import sys
from pathlib import Path
import numpy as np
from signwire.hands.tracking.loading import picture_graph
from signwire.inference import Network

network = Network(picture_graph(Path(sys.argv[1]), int8=True))
print(network(np.load(sys.argv[2]))[0].tolist())
"""


@pytest.fixture(scope="module")
def bright_hand():
    image = np.full((HAND_SIZE_PX, HAND_SIZE_PX, 3), 255, np.uint8)
    draw_hand(image, handshape("open_palm").landmarks() * 75 + (112, 140, 0))
    return image[None]


def test_trimming_changes_no_landmark_and_halves_the_last_channels(settings, bright_hand):
    path = hand_networks(settings).landmarks
    whole, trimmed = read_graph(path), loading.picture_graph(path, int8=False)
    expected = Network(whole)(bright_hand[..., ::-1] / 255)
    assert expected[1].item() > 0.9
    for given, wanted in zip(Network(trimmed)(bright_hand), expected[:3], strict=True):
        np.testing.assert_allclose(given, wanted, atol=1e-3)
    widths = [layer.output(0).shape[1] for layer in convolutions(trimmed).values()]
    assert widths[-4] < widths[-1] / 2


def test_the_ranges_fit_every_layer_and_clip_no_pixel(settings):
    for path in hand_networks(settings):
        layers = list(convolutions(loading.picture_graph(path, int8=False)))
        with np.load(ranges_path(path)) as ranges:
            assert sorted(ranges) == sorted(layers)
            assert ranges[layers[0]].tolist() == [[0], [1]]


@pytest.mark.parametrize("suited", [True, False])
def test_int8_is_chosen_only_on_a_processor_made_for_it(suited, settings, monkeypatch):
    graphs = []
    monkeypatch.setattr(loading, "cpu_suits_int8", lambda: suited)
    monkeypatch.setattr(loading, "cached_network", lambda _, make, __: graphs.append(make()))
    loading.load_networks(settings)
    kinds = [{layer.get_type_name() for layer in graph.get_ops()} for graph in graphs]
    assert ["FakeQuantize" in each for each in kinds] == [suited] * 3


def test_a_processor_without_vnni_reads_the_same_landmarks(settings, bright_hand, tmp_path):
    path = hand_networks(settings).landmarks
    np.save(tmp_path / "hand.npy", bright_hand)
    command = [sys.executable, "-c", READ_A_PICTURE, path, tmp_path / "hand.npy"]
    plain = subprocess.check_output(command, env=os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"})
    here, *_ = Network(loading.picture_graph(path, int8=True))(bright_hand)
    assert np.abs(json.loads(plain) - here).mean() < 0.5
