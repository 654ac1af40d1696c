"""A service's metrics, health and readiness over HTTP. No label names a session or a word."""

import functools
import threading
import time
from collections.abc import Iterator, Sequence
from http.server import ThreadingHTTPServer
from typing import Any

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Histogram,
    Metric,
    MetricsHandler,
    ProcessCollector,
    disable_created_metrics,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from signwire.errors import SignwireError
from signwire.messages import End, Message, Revision, StreamMessage
from signwire.service import Service

_LATENCY_BUCKETS_S = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)
# A counter that first appears above zero has no rate, so those that alerts watch start at zero.
_WATCHED_DROPS = dict.fromkeys(["stale", "malformed", "bus full", "not stored"], 0)
# A loop that is this late has missed its heartbeats, so the broker gives it no work.
_LATE_SHARE = 0.3


class Monitor(Collector):
    def __init__(self, address: str, kind: str, service: Service) -> None:
        self._kind, self._service = kind, service
        self._turned_at, self._busy_s, self._inbox, self._linked = time.monotonic(), 0.0, 0, False
        disable_created_metrics()  # type: ignore[no-untyped-call]
        registry, labels = CollectorRegistry(), ["service", "direction", "topic"]
        ProcessCollector(registry=registry)
        registry.register(self)
        count = Counter(
            "signwire_messages", "Messages read and emitted.", labels, registry=registry
        )
        latency = Histogram(
            "signwire_latency_seconds",
            "From a frame's capture to a message about it.",
            labels,
            registry=registry,
            buckets=_LATENCY_BUCKETS_S,
        )
        self._count = functools.cache(functools.partial(count.labels, kind))
        self._latency = functools.cache(functools.partial(latency.labels, kind))
        self._server = _listen(address, _handler(self, registry))
        threading.Thread(target=self._server.serve_forever, args=[None], daemon=True).start()

    @property
    def healthy(self) -> bool:
        return time.monotonic() - self._turned_at < self._service.stuck_s

    @property
    def ready(self) -> bool:
        prompt = time.monotonic() - self._turned_at < _LATE_SHARE * self._service.stuck_s
        return prompt and self._linked and self._service.vitals().working

    def received(self, messages: Sequence[Message]) -> None:
        self._inbox = len(messages)
        for message in messages:
            self._observe("in", message)

    def sent(self, message: Message) -> None:
        self._observe("out", message)

    def turned(self, began: float, linked: bool) -> None:
        self._turned_at, self._linked = time.monotonic(), linked
        self._busy_s += self._turned_at - began

    def collect(self) -> Iterator[Metric]:
        vitals, gauge, counter = self._service.vitals(), GaugeMetricFamily, CounterMetricFamily
        drops, queues = (
            _WATCHED_DROPS | self._service.drops,
            {"inbox": self._inbox, **vitals.queues},
        )
        families: list[tuple[Any, str, str, str | None, Any]] = [
            (gauge, "ready", "1 if it can do its work.", None, self.ready),
            (counter, "busy_seconds", "Time spent on messages.", None, self._busy_s),
            (counter, "drops", "Messages dropped.", "reason", drops),
            (gauge, "queue_depth", "Messages or writes that wait.", "queue", queues),
            (gauge, "replicas", "Replicas that are alive.", "role", vitals.replicas),
            (gauge, "sessions", "Sessions that it serves.", None, vitals.sessions),
            (gauge, "store_up", "1 if the store answers.", None, vitals.store_up),
        ]
        for family, name, meaning, label, values in families:
            if values is not None:
                metric = family(f"signwire_{name}", meaning, labels=["service", label or ""])
                for key, value in values.items() if label else [(None, values)]:
                    metric.add_metric([self._kind, key] if label else [self._kind], value)
                yield metric

    def close(self) -> None:
        self._server.server_close()

    def _observe(self, direction: str, message: Message) -> None:
        self._count(direction, message.topic).inc()
        if isinstance(message, StreamMessage) and not _is_afterthought(message):
            age_s = time.time() - message.stream - message.time
            self._latency(direction, message.topic).observe(max(0.0, age_s))


def _is_afterthought(message: StreamMessage) -> bool:
    """These name a frame that may be long past."""
    return isinstance(message, End | Revision) or getattr(message, "revision", 0) > 0


def _handler(monitor: Monitor, registry: CollectorRegistry) -> type[MetricsHandler]:
    class Handler(MetricsHandler.factory(registry)):  # type: ignore[misc]
        timeout = 10

        def do_GET(self) -> None:  # noqa: N802
            match self.path.partition("?")[0]:
                case "/metrics":
                    super().do_GET()
                case "/healthz" | "/readyz" as path:
                    well = monitor.healthy if path == "/healthz" else monitor.ready
                    self.send_response(200 if well else 503)
                    self.end_headers()
                case _:
                    self.send_error(404)

    return Handler


def _listen(address: str, handler: type[MetricsHandler]) -> ThreadingHTTPServer:
    host, _, port = address.rpartition(":")
    try:
        return ThreadingHTTPServer((host, int(port)), handler)
    except (OSError, OverflowError) as error:
        raise SignwireError(f"Cannot serve metrics at {address}: {error}") from error
