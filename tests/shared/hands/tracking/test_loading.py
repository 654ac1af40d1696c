import json
import os
import subprocess
import sys

import numpy as np
import pytest

from signwire.downloads import hand_networks
from signwire.hands.tracking import loading
from signwire.hands.tracking.int8 import convolutions, ranges_path
from signwire.inference import read_graph

READ_A_BRIGHT_HAND = """
import numpy as np
from signwire.hands.rendering import draw_hand, handshape
from signwire.hands.tracking import open_tracker
from signwire.settings import Settings

image = np.full((480, 640, 3), 255, np.uint8)
draw_hand(image, handshape("open_palm").landmarks() * 100 + (320, 300, 0))
print(open_tracker(Settings.load()).find(image)[0].landmarks.tolist())
"""


def test_the_ranges_fit_every_layer_and_clip_no_pixel(settings):
    for path in hand_networks(settings):
        layers = list(convolutions(read_graph(path)))
        with np.load(ranges_path(path)) as ranges:
            assert sorted(ranges) == sorted(layers)
            assert ranges[layers[0]].tolist() == [[0], [1]]


@pytest.mark.parametrize("suited", [True, False])
def test_int8_is_chosen_only_on_a_processor_made_for_it(suited, settings, monkeypatch):
    graphs = []
    monkeypatch.setattr(loading, "cpu_suits_int8", lambda: suited)
    monkeypatch.setattr(loading, "Network", graphs.append)
    loading.load_networks(settings)
    kinds = [{layer.get_type_name() for layer in graph.get_ops()} for graph in graphs]
    assert ["FakeQuantize" in each for each in kinds] == [suited, suited]


def test_a_processor_without_vnni_reads_the_same_landmarks(settings):
    def read(instructions):
        environment = os.environ | settings.variables() | {"ONEDNN_MAX_CPU_ISA": instructions}
        command = [sys.executable, "-c", READ_A_BRIGHT_HAND]
        return np.array(json.loads(subprocess.check_output(command, env=environment)))

    assert np.abs(read("AVX2") - read("ALL")).mean() < 0.5
