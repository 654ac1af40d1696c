import time
from contextlib import closing

import pytest
import requests

from signwire.errors import SignwireError
from signwire.monitor import Monitor
from signwire.service import Service, Vitals
from tests.standins.bus import free_port
from tests.standins.words import word


@pytest.fixture
def watched():
    service, address = Service(), f"127.0.0.1:{free_port()}"
    with closing(Monitor(address, "speech", service)) as monitor, requests.Session() as link:
        link.trust_env = False
        yield service, monitor, lambda path: link.get(f"http://{address}{path}", timeout=10)


def test_it_is_ready_only_when_linked_and_working_and_healthy_until_stuck(watched):
    service, monitor, get = watched

    def probes():
        return get("/healthz").ok, get("/readyz").ok

    assert probes() == (True, False)
    monitor.turned(time.monotonic(), linked=True)
    assert probes() == (True, True)
    service.vitals = lambda: Vitals(working=False)
    assert probes() == (True, False)
    service.vitals, service.stuck_s = Vitals, 0
    assert probes() == (False, False)


def test_series_count_messages_and_drops_and_name_no_session_or_word(watched):
    service, monitor, get = watched
    monitor.received([word("zebra", session="alice", stream=time.time() - 3)])
    service.drops["late"] += 2
    text = get("/metrics").text
    labels = 'direction="in",le="{}",service="speech",topic="word"'
    assert f"signwire_latency_seconds_bucket{{{labels.format(2.5)}}} 0.0" in text
    assert f"signwire_latency_seconds_bucket{{{labels.format('+Inf')}}} 1.0" in text
    assert 'signwire_drops_total{reason="late",service="speech"} 2.0' in text
    assert 'signwire_queue_depth{queue="inbox",service="speech"} 1.0' in text
    assert 'signwire_ready{service="speech"} 0.0' in text
    assert not any(private in text for private in ("zebra", "alice"))


def test_an_address_that_cannot_be_had_is_named():
    with pytest.raises(SignwireError, match="127.0.0.1:99999"):  # noqa: RUF043
        Monitor("127.0.0.1:99999", "speech", Service())
