"""Encoders and cross-encoders that sentence-transformers loads by name, on a GPU where there is one."""

import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from submax.errors import ModelError, needs_extra
from submax.support.unicode import encodable

_BATCH = {"cuda": 256, "cpu": 32}
_in_use = threading.Lock()
"""A model's tokenizer may not be shared between threads, and one call already fills the device."""


@dataclass(frozen=True)
class NamedModel:
    """Serves as an `Encoder` or as a `Reranker`. The library batches a call's texts by length.

    Calls share no batch: padding changes the low bits of the output, and with them the result.
    """

    name: str

    def encode(self, texts: list[str], /) -> Any:
        with _in_use:
            model, batch = load("SentenceTransformer", self.name)
            return model.encode(list(map(encodable, texts)), batch_size=batch, show_progress_bar=False)

    def predict(self, pairs: list[tuple[str, str]], /) -> Any:
        pairs = [(encodable(query), encodable(text)) for query, text in pairs]
        with _in_use:
            model, batch = load("CrossEncoder", self.name)
            return model.predict(pairs, batch_size=batch, show_progress_bar=False)


@lru_cache(maxsize=4)
def load(kind: Literal["SentenceTransformer", "CrossEncoder"], name: str) -> tuple[Any, int]:
    """The model, and the size of batch that suits its device. Once it is cached, the hub is not asked."""
    with needs_extra("torch"):
        import sentence_transformers
        import torch

    device = "cuda" if torch.cuda.is_available() else "cpu"
    build = getattr(sentence_transformers, kind)
    try:
        try:
            model = build(name, device=device, local_files_only=True)
        except OSError:
            model = build(name, device=device)
    except Exception as error:  # the hub's, its HTTP client's, the file system's or PyTorch's
        raise ModelError(
            f"could not load {name} as a {kind} ({type(error).__name__}): "
            "check the name and the network, or give the path of a model folder"
        ) from error
    return model.half() if device == "cuda" else model.float(), _BATCH[device]
