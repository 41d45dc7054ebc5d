"""A plain HTTP client that adds and decodes nothing, for the server's tests."""

import json
import time
from http.client import HTTPConnection
from typing import Any, NamedTuple

from prometheus_client.parser import text_string_to_metric_families


class Reply(NamedTuple):
    status: int
    headers: Any
    body: bytes

    def json(self):
        return json.loads(self.body)


def send(url, path, body=None, headers=None, method=None):
    """Send a request, and return its open connection. A mapping is sent as JSON."""
    connection = HTTPConnection(url.removeprefix("http://"), timeout=60)
    data = json.dumps(body).encode() if isinstance(body, dict) else body
    connection.request(method or ("GET" if body is None else "POST"), path, data, headers or {})
    return connection


def call(url, path, body=None, headers=None, method=None):
    return finish(send(url, path, body, headers, method))


def finish(connection):
    try:
        response = connection.getresponse()
        return Reply(response.status, response.headers, response.read())
    finally:
        connection.close()


def metric(url, name, **labels):
    families = text_string_to_metric_families(call(url, "/metrics").body.decode())
    return next(s.value for f in families for s in f.samples if (s.name, s.labels) == (name, labels))


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.005)
    return condition()
