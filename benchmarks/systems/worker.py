"""One compressor in a process of its own, which answers lines of JSON. It may run in the peers' environment.

Each call is timed here, so the pipe is no part of any figure.
"""

import json
import os
import re
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

Compress = Callable[[str, str | None, float], str]

LLMLINGUA = "microsoft/llmlingua-2-bert-base-multilingual-cased-meetingbank"


def _submax(mode: str, reranker: str | None = None) -> Compress:
    import submax

    compress = submax.Compressor(mode, reranker=reranker).compress
    return lambda text, query, ratio: compress(text, query, ratio=ratio).text


def _reranked() -> Compress:
    from benchmarks.systems.search import CROSS_ENCODER

    return _submax("fast", CROSS_ENCODER)


def _top_k(name: str) -> Compress:
    from benchmarks.systems.search import Search
    from benchmarks.systems.topk import CHUNK_TOKENS, bm25, top_k
    from submax import Compressor, Document

    count, search = Compressor("fast").count, Search()
    scorer = {"embedding": search.cosines, "hybrid": search.hybrid}.get(name, bm25)
    size = CHUNK_TOKENS if name in ("chunks", "hybrid") else 0
    return lambda text, query, ratio: top_k([Document(text)], query, int(ratio * count(text)), scorer, size)


def _textcrusher() -> Compress:
    from headroom.transforms.text_crusher import TextCrusher

    crusher = TextCrusher()
    return lambda text, query, ratio: crusher.compress(text, query or "", ratio).compressed


def _llmslim() -> Compress:
    sys.modules["tiktoken"] = None  # as in its base install, where it estimates counts and downloads nothing
    import llmslim

    return lambda text, query, ratio: llmslim.compress(text, ratio, query=query).compressed_text


def _llmlingua(hurried: bool = False) -> Compress:
    import bpe_openai
    import tiktoken

    tiktoken.encoding_for_model = lambda _: bpe_openai.get_encoding(
        "cl100k_base"
    )  # or it downloads the table
    from llmlingua import PromptCompressor

    lingua = PromptCompressor(LLMLINGUA, use_llmlingua2=True, device_map="cpu")
    if hurried:
        _hurry(lingua.model)
    return lambda text, query, ratio: lingua.compress_prompt(text, rate=ratio)["compressed_prompt"]


def _hurry(model: Any) -> None:
    """For quality runs only: multiply in bfloat16 where the CPU can, and score a text once for all ratios."""
    import torch

    torch.set_float32_matmul_precision("medium")
    forward, seen = model.forward, {}

    def remembering(input_ids: Any, attention_mask: Any) -> Any:
        if (key := input_ids.numpy().tobytes()) not in seen:
            seen[key] = forward(input_ids=input_ids, attention_mask=attention_mask)
        return seen[key]

    model.forward = remembering


_LOADERS: dict[str, Callable[[], Compress]] = {
    "cross-encoder": _reranked,
    **{name: partial(_top_k, name) for name in ("bm25", "embedding", "chunks", "hybrid")},
    "textcrusher": _textcrusher,
    "llmslim": _llmslim,
    "llmlingua": _llmlingua,
    "llmlingua-hurried": partial(_llmlingua, hurried=True),
}


def _peak_megabytes() -> float | None:
    """Linux only. `getrusage` will not do, as it also counts the process that started this one."""
    status = Path("/proc/self/status")
    return int(re.findall(r"VmHWM:\s*(\d+)", status.read_text())[0]) * 1024e-6 if status.exists() else None


def main(name: str) -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever a library prints stays out of the replies
    compress = _LOADERS.get(name, partial(_submax, name))()
    print("null", file=replies, flush=True)
    for request in map(json.loads, sys.stdin):
        start = time.perf_counter()
        text = compress(*request)
        seconds = time.perf_counter() - start
        print(json.dumps([text, seconds, _peak_megabytes()]), file=replies, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
