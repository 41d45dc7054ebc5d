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

CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
LLMLINGUA = "microsoft/llmlingua-2-bert-base-multilingual-cased-meetingbank"


def compressor(name: str) -> Any:
    """submax in the mode `name`, or in `best` with a cross-encoder."""
    import submax

    mode, reranker = ("best", CROSS_ENCODER) if name == "cross-encoder" else (name, None)
    return submax.Compressor(mode, reranker=reranker)


def _submax(name: str) -> Compress:
    compress = compressor(name).compress
    return lambda text, query, ratio: compress(text, query, ratio=ratio).text


def _top_k(scorer: str) -> Compress:
    from benchmarks.systems import topk
    from submax import Compressor, Document

    count, score = Compressor("fast").count, getattr(topk, scorer)
    return lambda text, query, ratio: topk.top_k([Document(text)], query, int(ratio * count(text)), score)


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
    "bm25": partial(_top_k, "bm25"),
    "embedding": partial(_top_k, "cosines"),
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
