"""The time that one more turn of a long chat takes through each interface, with its earlier turns cached."""

import argparse
import asyncio
import json
import os
import sysconfig
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter
from typing import Any

from langchain.agents.middleware import ModelRequest
from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import convert_to_messages

import submax
from benchmarks.load import CHAT, Job, servers
from submax.integrations.langchain import SubmaxMiddleware

TURNS = 40
Messages = list[dict[str, Any]]


def coding_turns(seed: int) -> Iterator[Messages]:
    """An agent that views parts of Python's own modules, and often goes back to one."""
    random, paths = Random(seed), sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    yield [{"role": "user", "content": f"Find out why import number {seed} is slow."}]
    while True:
        path = random.choice(paths)
        lines = list(enumerate(path.read_text("utf-8").splitlines(), 1))
        for _ in range(random.randint(1, 3)):
            start = random.randrange(min(len(lines), 200) + 1)
            view = "\n".join(f"{number:6}\t{line}" for number, line in lines[start : start + 100])
            function = {"name": "read", "arguments": json.dumps({"path": path.name, "offset": start})}
            call = {"id": f"{random.random()}", "type": "function", "function": function}
            yield [
                {"role": "assistant", "content": f"Next I will look at {path.name}.", "tool_calls": [call]},
                {"role": "tool", "tool_call_id": call["id"], "content": view},
            ]


def prompts(tokens: int, seed: int) -> Iterator[Messages]:
    """Those of consecutive turns, from the one at which the chat has `tokens`."""
    turns, messages, count = coding_turns(seed), [], submax.Compressor("fast").count
    while tokens > 0:
        messages += next(turns)
        tokens -= count(messages[-1]["content"])
    for _ in range(TURNS + 1):
        messages += next(turns)
        yield json.loads(json.dumps(messages))  # new strings, as a server has


async def timed(work: Awaitable[object]) -> float:
    start = perf_counter()
    await work
    return perf_counter() - start


async def row(tokens: int, options: dict[str, Any], flags: list[str]) -> list[str]:
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")  # or importing it would download prices
    from submax.integrations.litellm import SubmaxHook

    middleware, hook = SubmaxMiddleware(**options), SubmaxHook(**options)

    async def library(messages: Messages) -> None:
        submax.compress_messages(messages, **options)

    def langchain(messages: Messages) -> Awaitable[object]:
        request = ModelRequest(
            model=FakeListChatModel(responses=[""]), messages=convert_to_messages(messages)
        )
        return middleware.awrap_model_call(request, lambda _: asyncio.sleep(0))

    async with servers("balanced", *flags) as bench:

        async def proxy(messages: Messages) -> float:
            job = Job("long chat", CHAT, {"messages": messages})
            return await bench.post(bench.proxy, job._replace(saves=True)) - await bench.post(
                bench.upstream, job
            )

        interfaces: list[Callable[[Messages], Awaitable[float]]] = [
            lambda messages: timed(library(messages)),
            proxy,
            lambda messages: timed(langchain(messages)),
            lambda messages: timed(
                hook.async_pre_call_hook(None, None, {"messages": messages}, "completion")
            ),
        ]
        seconds = [[await run(p) for p in prompts(tokens, seed)] for seed, run in enumerate(interfaces)]
    return [f"{1000 * figure:.0f}" for figure in (*(median(each[1:]) for each in seconds), seconds[0][0])]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.long_chats", description=__doc__)
    parser.add_argument("--tokens", type=int, default=100_000)
    tokens = parser.parse_args().tokens
    window = tokens // 2
    print("| Median ms for a turn | Library | Proxy | LangChain | LiteLLM | Library, nothing cached |")
    print("|---|---|---|---|---|---|")
    for name, options, flags in (
        ("Defaults", {}, []),
        ("`dedupe`", {"dedupe": True}, ["--dedupe"]),
        (
            f"`dedupe`, `window={window}`",
            {"dedupe": True, "window": window},
            ["--dedupe", f"--window={window}"],
        ),
    ):
        print("|", " | ".join([name, *asyncio.run(row(tokens, options, flags))]), "|")


if __name__ == "__main__":
    main()
