"""The same work through every way in."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

import submax
from benchmarks.speed import texts
from benchmarks.speed.bench import RATIO, REPEATS, Bench, figure, scaled, timed
from benchmarks.speed.process import SUBMAX, compress_command, quietly
from benchmarks.speed.texts import Sample
from submax.evaluation.report import markdown

Call = Callable[[Sample], str]

_BATCH_ROWS = 2_000


def interfaces(bench: Bench) -> Iterator[str]:
    """Through each interface: milliseconds a call, with a query."""
    mode, sizes = bench.options.mode, sorted(bench.options.sizes)
    supply, lines = texts.paragraphs(bench.options.data), []
    for label, connect in _INTERFACES.items():
        with ExitStack() as resources:
            try:
                call = connect(mode, resources)
            except ImportError:
                lines.append([label, *["not installed"] * len(sizes)])
                continue
            _milliseconds(call, supply.take(1_000, 1))
            batches = (supply.take(size, (REPEATS[size] + 1) // 2) for size in sizes)
            lines.append([label, *(figure(_milliseconds(call, batch)) for batch in batches)])
    yield markdown([mode, *(f"{scaled(size)} tokens" for size in sizes)], lines)
    lines = []
    for label, run in _BATCHES.items():
        rows = supply.take(1_000, _BATCH_ROWS)
        seconds = run(mode, rows)
        lines.append([label, figure(len(rows) / seconds), scaled(sum(row.tokens for row in rows) / seconds)])
    yield markdown([f"{_BATCH_ROWS:,} rows of 1k tokens, all cores", "Rows/s", "Tokens/s"], lines)


def _milliseconds(call: Call, samples: list[Sample]) -> float:
    runs = [timed(partial(call, sample)) for sample in samples]
    for sample, (_, output) in zip(samples, runs, strict=True):
        if not 0 < len(output) < len(sample.text) / 2:
            raise SystemExit("an interface did not compress its text, so its time would mean nothing")
    return 1000 * median(seconds for seconds, _ in runs)


def _library(mode: str, _: ExitStack) -> Call:
    return lambda sample: submax.compress(sample.text, sample.query, ratio=RATIO, mode=mode).text


def _messages(mode: str, _: ExitStack) -> Call:
    def call(sample: Sample) -> str:
        search = {"id": "1", "type": "function", "function": {"name": "search", "arguments": "{}"}}
        chat = [
            {"role": "user", "content": sample.query},
            {"role": "assistant", "tool_calls": [search]},
            {"role": "tool", "tool_call_id": "1", "content": sample.text},
        ]
        return submax.compress_messages(chat, ratio=RATIO, threshold=200, compressor=mode)[-1]["content"]

    return call


def _http(mode: str, resources: ExitStack) -> Call:
    command = [*SUBMAX, "serve", "--port", "0", "--mode", mode]
    server = resources.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
    resources.callback(server.kill)
    if not (url := re.search(r"http://\S+", greeting := server.stderr.readline())):
        raise ImportError(greeting) if "pip install" in greeting else SystemExit(greeting)
    connection = resources.enter_context(closing(HTTPConnection(urlsplit(url[0]).netloc)))

    def call(sample: Sample) -> str:
        body = json.dumps({"text": sample.text, "query": sample.query, "ratio": RATIO})
        connection.request("POST", "/v1/compress", body, {"Content-Type": "application/json"})
        return json.load(connection.getresponse())["text"]

    return call


def _langchain(mode: str, _: ExitStack) -> Call:
    from langchain_core.documents import Document

    from submax.integrations.langchain import SubmaxCompressor

    compress = SubmaxCompressor(ratio=RATIO, compressor=mode).compress_documents
    return lambda sample: compress([Document(sample.text)], sample.query)[0].page_content


def _llamaindex(mode: str, _: ExitStack) -> Call:
    from llama_index.core.schema import NodeWithScore, TextNode

    from submax.integrations.llamaindex import SubmaxPostprocessor

    compress = SubmaxPostprocessor(ratio=RATIO, compressor=mode).postprocess_nodes
    return lambda sample: (
        compress([NodeWithScore(node=TextNode(text=sample.text))], query_str=sample.query)[0].text
    )


def _haystack(mode: str, _: ExitStack) -> Call:
    os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"
    from haystack import Document

    from submax.integrations.haystack import SubmaxCompressor

    compress = SubmaxCompressor(ratio=RATIO, compressor=mode).run
    return lambda sample: compress([Document(content=sample.text)], sample.query)["documents"][0].content


def _command(mode: str, resources: ExitStack) -> Call:
    path = Path(resources.enter_context(tempfile.TemporaryDirectory()), "text.txt")
    return lambda sample: quietly([*compress_command(sample, path), "--mode", mode]).stdout


def _many(mode: str, rows: list[Sample]) -> float:
    contexts, queries, _ = zip(*rows, strict=True)
    return timed(lambda: list(submax.Compressor(mode).compress_many(contexts, queries, ratio=RATIO)))[0]


def _batch(mode: str, rows: list[Sample]) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        source, target = Path(scratch, "in.jsonl"), Path(scratch, "out.jsonl")
        source.write_text(
            "".join(json.dumps({"context": row.text, "query": row.query}) + "\n" for row in rows)
        )
        command = [*SUBMAX, "batch", str(source), str(target), "--ratio", str(RATIO), "--mode", mode]
        return timed(partial(quietly, command))[0]


_INTERFACES: dict[str, Callable[[str, ExitStack], Call]] = {
    "`submax.compress`": _library,
    "`submax.compress_messages`": _messages,
    "`POST /v1/compress`, on loopback": _http,
    "LangChain": _langchain,
    "LlamaIndex": _llamaindex,
    "Haystack": _haystack,
    "`submax compress`, whole process": _command,
}
_BATCHES = {"`compress_many`, start-up included": _many, "`submax batch`, whole process": _batch}
