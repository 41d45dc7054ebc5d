"""Load `submax serve` on loopback, with a stand-in for the provider."""

import argparse
import asyncio
import json
import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import count, pairwise
from random import Random
from statistics import median, quantiles
from time import perf_counter
from typing import Any, NamedTuple

from aiohttp import ClientError, ClientSession, TCPConnector, web

import submax
from benchmarks.generated.needles import needle_rows

CHAT = "/v1/chat/completions"
TICK = 0.01
"""Seconds between a stream's events, and between health checks."""


class Row(NamedTuple):
    what: str
    figure: str
    failed: bool = False


class Job(NamedTuple):
    kind: str
    path: str
    body: dict[str, Any]
    saves: bool = False
    status: int = 200


def text_of(tokens: int, seed: int = 0) -> tuple[str, str]:
    """Generated prose, and a question about it."""
    (row,) = needle_rows(["single"], [tokens], 1, seed=seed)
    return row["documents"][0]["text"], row["query"]


def chat(path: str, text: str, question: str) -> dict[str, Any]:
    """A request whose last message is `text` as a tool's result, in the shape that `path` takes."""
    ask, function = {"role": "user", "content": question}, {"name": "fetch", "arguments": "{}"}
    if path == "/v1/responses":
        call = {"type": "function_call", "call_id": "1", **function}
        return {"input": [ask, call, {"type": "function_call_output", "call_id": "1", "output": text}]}
    if path == "/v1/messages":
        call = {"role": "assistant", "content": [{"type": "tool_use", "id": "1", "name": "fetch"}]}
        result = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": text}]}
    else:
        call = {"role": "assistant", "tool_calls": [{"id": "1", "function": function}]}
        result = {"role": "tool", "tool_call_id": "1", "content": text}
    return {"messages": [ask, call, result]}


def mixed_jobs() -> Iterator[Job]:
    """Six in ten carry a block that the cache has not seen."""
    random = Random(0)
    texts = [text_of(tokens, seed) for seed, tokens in enumerate([3_000, 10_000, 10_000, 20_000] * 4)]
    for number in count():
        text, question = random.choice(texts)
        path = random.choice([CHAT, "/v1/responses", "/v1/messages"])
        fresh = chat(path, text, f"{question} ({number})")
        records = json.dumps([{"id": at, "body": part} for at, part in enumerate(text.split("\n\n"))])
        yield random.choice(
            [
                *[Job("new block", path, fresh, saves=True)] * 3,
                *[Job("new block, streamed", f"{path}?events=5", fresh, saves=True)] * 2,
                Job("JSON block", path, chat(path, records, f"{question} ({number})"), saves=True),
                Job("cached block", path, chat(path, text, question), saves=True),
                Job("short chat", path, chat(path, "Done.", question)),
                Job("upstream error", f"{path}?status=429", chat(path, "Done.", question), status=429),
                Job("/v1/compress", "/v1/compress", {"text": text, "query": question}),
            ]
        )


async def provider(request: web.Request) -> web.StreamResponse:
    await request.read()
    if "events" not in request.query:
        return web.json_response({"text": "Hello"}, status=int(request.query.get("status", 200)))
    response = web.StreamResponse(headers={"content-type": "text/event-stream"})
    await response.prepare(request)
    for _ in range(int(request.query["events"])):
        await response.write(b'data: {"text": "Hello"}\n\n')
        await asyncio.sleep(TICK)
    return response


@dataclass(frozen=True)
class Bench:
    session: ClientSession
    upstream: str
    proxy: str

    async def post(self, base: str, job: Job) -> float:
        """The seconds that a request takes. Raises if its answer is wrong, or it was not compressed."""
        body, start = json.dumps(job.body).encode(), perf_counter()
        async with self.session.post(base + job.path, data=body) as response:
            await response.read()
        saved = int(response.headers.get("x-submax-tokens-saved", 0))
        if response.status != job.status or (saved > 0) != job.saves:
            raise ClientError(f"{job.kind}: status {response.status}, {saved} tokens saved")
        return perf_counter() - start

    async def metrics(self, name: str) -> list[float]:
        async with self.session.get(f"{self.proxy}/metrics") as response:
            return [float(value) for value in re.findall(rf"^{name}\S* (.+)", await response.text(), re.M)]


async def latency(bench: Bench, mode: Any, calls: int = 200) -> list[Row]:
    """One client, and a new question each time, so that nothing is cached."""
    (text, question), compressor = text_of(10_000), submax.Compressor(mode)
    compressor.warm_up()
    library: dict[str, list[float]] = {"compress_messages": [], "compress": []}
    direct, proxied = [], []
    for number in range(calls):
        query = f"{question} [{number}]"
        job, start = Job("latency", CHAT, chat(CHAT, text, query)), perf_counter()
        submax.compress_messages(job.body["messages"], compressor=compressor)
        library["compress_messages"].append(perf_counter() - start)
        direct.append(await bench.post(bench.upstream, job))
        proxied.append(await bench.post(bench.proxy, job._replace(saves=True)))
        start = perf_counter()
        compressor.compress(text, query, ratio=0.3)
        library["compress"].append(perf_counter() - start)
    added = median(proxied) - median(direct)
    rows = [Row("Latency added at 10,000 tokens, median", _ms(added))]
    for name, seconds in library.items():
        times = added / median(seconds)
        what = f"The same, over the {_ms(median(seconds))} of `{name}`"
        rows.append(Row(what, f"{times:.2f} times"))
    return rows


async def load(bench: Bench, clients: int, requests: int) -> list[Row]:
    jobs, tenth = zip(range(1, requests + 1), mixed_jobs(), strict=False), max(requests // 10, 1)
    seconds: list[float] = []
    memory: list[float] = []
    errors: Counter[str] = Counter()

    async def client() -> None:
        for number, job in jobs:
            try:
                seconds.append(await bench.post(bench.proxy, job))
            except (ClientError, TimeoutError) as error:
                errors[repr(error)] += 1
            if number % tenth == 0:
                memory.extend(await bench.metrics("process_resident_memory_bytes"))

    start = perf_counter()
    await asyncio.gather(*(client() for _ in range(clients)))
    elapsed = perf_counter() - start
    failures, cuts = int(sum(await bench.metrics("submax_failures_total"))), quantiles(seconds, n=100)
    figure = f"{errors.total()} at the clients, {failures} in the metrics {dict(errors) or ''}".strip()
    return [
        Row(f"Errors in {requests:,} requests from {clients} clients", figure, bool(errors or failures)),
        Row("Throughput", f"{requests / elapsed:,.0f} requests/s; p50 {_ms(cuts[49])}, p99 {_ms(cuts[98])}"),
        *_memory_rows(memory),
    ]


def _memory_rows(memory: list[float]) -> list[Row]:
    if not memory:
        return [Row("Memory", "not measured: the server reports it only on Linux")]
    growth = memory[-1] / memory[(len(memory) - 1) // 2] - 1
    return [
        Row("Memory at each tenth of the run", f"{', '.join(f'{size / 2**20:.0f}' for size in memory)} MB"),
        Row("Memory growth in the second half", f"{growth:.1%}"),
    ]


async def giant(bench: Bench, tokens: int) -> list[Row]:
    """One very large request, beside health checks and an open stream."""
    job = Job("giant", CHAT, chat(CHAT, *text_of(tokens)), saves=True)
    checks: list[float] = []
    events: list[float] = []

    async def check_health() -> None:
        while not request.done():
            start = perf_counter()
            async with bench.session.get(f"{bench.proxy}/health", raise_for_status=True):
                checks.append(perf_counter() - start)
            await asyncio.sleep(TICK)

    async with bench.session.post(f"{bench.proxy}{CHAT}?events=1000000", json={}) as stream:
        request = asyncio.create_task(bench.post(bench.proxy, job))
        checker = asyncio.create_task(check_health())
        events.append(perf_counter())
        while not request.done() and await stream.content.readany():
            events.append(perf_counter())
        await checker
    gap = max(b - a for a, b in pairwise(events))
    return [
        Row(f"A request of {tokens:,} tokens", _ms(await request)),
        Row(f"Slowest of {len(checks)} health checks meanwhile", _ms(max(checks))),
        Row(f"Longest gap in a stream of one event each {_ms(TICK)}", _ms(gap)),
    ]


@asynccontextmanager
async def servers(mode: str, *flags: str) -> AsyncIterator[Bench]:
    """The provider in this process, and the real command in another."""
    app = web.Application(client_max_size=2**30)
    app.router.add_post("/{path:.*}", provider)
    runner = web.AppRunner(app, handler_cancellation=True)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    upstream = f"http://127.0.0.1:{runner.addresses[0][1]}"
    command = [sys.executable, "-m", "submax", "serve", "--port", "0", "--mode", mode, "--upstream", upstream]
    with subprocess.Popen(
        [*command, *flags], stderr=subprocess.PIPE, text=True, env=os.environ | {"SUBMAX_TOKEN": ""}
    ) as server:
        try:
            if not (found := re.search(r"serving at (\S+)", said := server.stderr.readline())):
                raise SystemExit(f"the server did not start: {said}")
            async with ClientSession(connector=TCPConnector(limit=0)) as session:
                yield Bench(session, upstream, found[1])
        finally:
            server.kill()
            await runner.cleanup()


async def measure(arguments: argparse.Namespace) -> list[Row]:
    async with servers(arguments.mode) as bench:
        return [
            *await latency(bench, arguments.mode),
            *await load(bench, arguments.clients, arguments.requests),
            *await giant(bench, arguments.giant),
        ]


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:,.1f} ms".replace(".0 ", " ")


def main() -> int:
    flags = argparse.ArgumentParser(prog="python -m benchmarks.load", description=__doc__)
    flags.add_argument("--mode", default="balanced")
    flags.add_argument("--clients", type=int, default=64)
    flags.add_argument("--requests", type=int, default=10_000)
    flags.add_argument("--giant", type=int, default=1_000_000, metavar="TOKENS")
    rows = asyncio.run(measure(flags.parse_args()))
    print("| Measure | Figure |\n|---|---|")
    for row in rows:
        print(f"| {row.what} | {row.figure} |")
    return any(row.failed for row in rows)


if __name__ == "__main__":
    sys.exit(main())
