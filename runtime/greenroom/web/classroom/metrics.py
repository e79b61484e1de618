"""The server's figures, for Prometheus. They are totals for the whole server, and no label comes from a request.

Anyone who can reach the server can read them, so nothing counts alerts or calls for help.
"""

import asyncio
from collections.abc import Iterator
from time import monotonic
from typing import TYPE_CHECKING

from aiohttp import web
from prometheus_client import (
    CONTENT_TYPE_PLAIN_0_0_4,
    CollectorRegistry,
    Counter,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from greenroom.base import limits
from greenroom.web.common.guards import without_token

if TYPE_CHECKING:
    from greenroom.web.classroom.services import Services

_BUCKETS = 0.01, 0.025, 0.05, 0.1, 0.15, 0.25, 0.5, 1.0, 2.5, 10.0  # seconds
_PROBE_SECONDS = 0.25


class Metrics(Collector):
    """What is counted as it happens, and what is read from the services at each scrape."""

    def __init__(self, services: "Services") -> None:
        self._services, self._registry = services, CollectorRegistry()
        self.line_seconds = self._histogram("line", "From receiving a pupil's line to sending it to their room.")
        self._lag = self._histogram("lag", "How late the server's event loop runs.")
        self.failures = Counter("greenroom_failures", "Requests that failed by a fault of the server's.", registry=None)
        self._registry.register(self.failures)
        self._registry.register(self)
        ProcessCollector(registry=self._registry)

    def collect(self) -> Iterator[Metric]:
        services = self._services
        running, placer = services.capacity.running(), services.stages.placer
        pupils = sum(each is not None for each in services.online())
        gauges = {
            "classes": ("Classes that are running.", len(running)),
            "rooms": ("Rooms that are running.", sum(running.values())),
            "room_capacity": ("The most rooms that this server runs.", limits.SERVER_ROOMS),
            "pupils": ("Pupils who have a page open.", pupils),
            "pose_streams": ("Stages that pages are watching, counted for each page.", services.stages.streams),
            "worker_stages": ("Stages that worker processes are playing.", placer.played_in_workers),
            "can_save": ("1, or 0 while nothing can be saved.", not services.school.fault),
        }
        for name, (meaning, value) in gauges.items():
            yield GaugeMetricFamily(f"greenroom_{name}", meaning, value)
        yield CounterMetricFamily("greenroom_poses", "Poses that were sent to pages.", services.stages.poses_sent)
        yield CounterMetricFamily("greenroom_refusals", "Times that a class found it full.", services.capacity.refused)

    @without_token
    async def serve(self, _: web.Request) -> web.Response:
        return web.Response(body=generate_latest(self._registry), headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

    async def measure_lag(self) -> None:
        while True:
            due = monotonic() + _PROBE_SECONDS
            await asyncio.sleep(_PROBE_SECONDS)
            self._lag.observe(max(monotonic() - due, 0.0))

    def _histogram(self, name: str, meaning: str) -> Histogram:
        return Histogram(f"greenroom_{name}_seconds", meaning, buckets=_BUCKETS, registry=self._registry)
