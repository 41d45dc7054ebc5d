"""Prometheus metrics. Every label comes from a fixed set, never from a request."""

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_ROUTES = ("compress", "proxy", "shadow")
_REASONS = (
    *("block", "unreadable_body", "upstream", "internal"),
    *("invalid_request", "unauthorized", "forbidden", "too_large", "overloaded"),
)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._tokens_in = Counter("submax_tokens_in", "Tokens given", ["route"], registry=registry)
        self._tokens_out = Counter("submax_tokens_out", "Tokens left", ["route"], registry=registry)
        self._latency = Histogram(
            "submax_latency_seconds",
            "Time to compress a request, with its wait for a thread",
            ["route"],
            registry=registry,
            buckets=_SECONDS,
        )
        self._failures = Counter("submax_failures", "Failures and refusals", ["reason"], registry=registry)
        for route in _ROUTES:  # a series that starts at zero shows its first increase in `rate`
            for metric in (self._tokens_in, self._tokens_out, self._latency):
                metric.labels(route)
        for reason in _REASONS:
            self._failures.labels(reason)

    def compressed(self, route: str, original_tokens: int, tokens: int, seconds: float) -> None:
        self._tokens_in.labels(route).inc(original_tokens)
        self._tokens_out.labels(route).inc(tokens)
        self._latency.labels(route).observe(seconds)

    def failed(self, reason: str, times: int = 1) -> None:
        self._failures.labels(reason).inc(times)
