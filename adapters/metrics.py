"""Counters that add up across processes and machines, and their Prometheus text.

Counting is one addition in memory. Each process moves what it has counted into one Redis hash every few seconds.
"""

import json
import math
import threading
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from adapters.cache import Cache

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"

Labels = tuple[str, ...]

_KEY = "metrics"
_SECONDS = (0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0, math.inf)

_declared: list["Counter | Histogram"] = []
_unshared: defaultdict[Labels, float] = defaultdict(float)  # by a metric's name and its labels' values
_lock = threading.Lock()


class Counter:
    """A label takes few values: never a person, or anything that a person or a model wrote."""

    def __init__(self, name: str, meaning: str, *labels: str) -> None:
        self.name, self.meaning, self.labels = name, meaning, labels
        _declared.append(self)

    def add(self, *labels: str, amount: float = 1) -> None:
        with _lock:
            _unshared[self.name, *labels] += amount


class Histogram:
    def __init__(self, name: str, meaning: str, *labels: str) -> None:
        self.name, self.meaning, self.labels = name, meaning, labels
        _declared.append(self)

    def observe(self, seconds: float, *labels: str) -> None:
        bucket = str(_SECONDS[bisect_left(_SECONDS, seconds)])
        with _lock:
            _unshared[self.name, *labels, bucket] += 1
            _unshared[self.name, *labels, "sum"] += max(seconds, 0)


@dataclass(frozen=True)
class Gauge:
    """A reading, taken when the metrics are asked for."""

    name: str
    meaning: str
    labels: Labels
    values: Mapping[Labels, float]


def share(cache: Cache) -> None:
    """Adds this process's counts to the totals. While Redis is down they stay here."""
    with _lock:
        taken = dict(_unshared)
        _unshared.clear()
    if taken and not cache.add_to_totals(_KEY, {json.dumps(key): amount for key, amount in taken.items()}):
        with _lock:
            for key, amount in taken.items():
                _unshared[key] += amount


def exposition(cache: Cache, gauges: Iterable[Gauge]) -> bytes:
    from prometheus_client import generate_latest  # most processes are never asked
    from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric

    share(cache)
    totals: defaultdict[str, dict[Labels, float]] = defaultdict(dict)
    for field, amount in sorted(cache.totals(_KEY).items()):
        name, *values = json.loads(field)
        totals[name][tuple(values)] = amount

    class Collector:
        def collect(self) -> Iterator[Metric]:
            for metric in (*_declared, *gauges):
                about: dict[str, Any] = {"name": f"xiaoban_{metric.name}", "documentation": metric.meaning}
                if isinstance(metric, Histogram):
                    histogram = HistogramMetricFamily(**about, labels=metric.labels)
                    for series in _series(totals[metric.name]):
                        histogram.add_metric(*series)
                    yield histogram
                    continue
                is_gauge = isinstance(metric, Gauge)
                family = (GaugeMetricFamily if is_gauge else CounterMetricFamily)(**about, labels=metric.labels)
                for labels, value in (metric.values if isinstance(metric, Gauge) else totals[metric.name]).items():
                    family.add_metric(labels, value)
                yield family

    return generate_latest(Collector())


def _series(totals: Mapping[Labels, float]) -> Iterator[tuple[Labels, list[tuple[str, float]], float]]:
    """For each set of labels: those, the cumulative buckets, and the sum."""
    bounds = [*map(str, _SECONDS[:-1]), "+Inf"]
    for labels in sorted({key[:-1] for key in totals}):
        counts = accumulate(totals.get((*labels, str(bound)), 0) for bound in _SECONDS)
        yield labels, list(zip(bounds, counts, strict=True)), totals.get((*labels, "sum"), 0)
