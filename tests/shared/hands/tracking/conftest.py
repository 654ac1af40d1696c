import pytest

from signwire.hands.tracking.int8 import cpu_suits_int8
from signwire.hands.tracking.loading import load_networks


@pytest.fixture(scope="session", params=["f32", "int8"] if cpu_suits_int8() else ["f32"])
def networks(request, settings):
    """Each precision that the tracker could choose on this processor."""
    return load_networks(settings, int8=request.param == "int8")
