import numpy as np
import pytest

from signwire.downloads import hand_networks
from signwire.hands.tracking import loading
from signwire.hands.tracking.int8 import convolutions, ranges_path
from signwire.inference import read_graph


def test_the_ranges_fit_every_layer_and_clip_no_pixel(settings):
    for path in hand_networks(settings):
        layers = list(convolutions(read_graph(path)))
        with np.load(ranges_path(path)) as ranges:
            assert sorted(ranges) == sorted(layers)
            assert ranges[layers[0]].tolist() == [[0], [1]]


@pytest.mark.parametrize("has_vnni", [True, False])
def test_int8_is_chosen_only_on_a_processor_made_for_it(has_vnni, settings, monkeypatch):
    graphs = []
    monkeypatch.setattr(loading, "cpu_has_vnni", lambda: has_vnni)
    monkeypatch.setattr(loading, "Network", graphs.append)
    loading.load_networks(settings)
    kinds = [{layer.get_type_name() for layer in graph.get_ops()} for graph in graphs]
    assert ["FakeQuantize" in each for each in kinds] == [has_vnni, has_vnni]
