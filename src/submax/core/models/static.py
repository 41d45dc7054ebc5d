"""Static token vectors: each token of the vocabulary, run through the transformer once and cached."""

import os
import re
import threading
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from submax.core.jit import ByteRows, Bytes, Floats
from submax.core.models.files import fingerprint, model_files
from submax.core.models.protocols import unit_length
from submax.core.models.transformer import Transformer
from submax.core.text.background import soon
from submax.core.text.hashing import HashTable, word_table
from submax.errors import ModelError
from submax.support.hub import hub_home
from submax.support.progress import progress

WIDTH = 128
LENGTH = 200
"""The length of every vector, which then fits in signed bytes."""

_FORMAT = 1
_BATCH = 256
# An English model holds other scripts only as single letters, whose vectors would mislead.
_KNOWN = re.compile(r"(##)?[a-z0-9]+")
_building = threading.Lock()


class StaticVectors(NamedTuple):
    pieces: HashTable  # WordPiece tokens, "##" before those that continue a word
    vectors: ByteRows


def static_vectors_soon(folder: Path | None) -> Callable[[], StaticVectors]:
    """On the first run, start to prepare the model on a second core, while the first compiles."""
    load = partial(static_vectors, folder)
    if static_vectors.cache_info().currsize or _path(folder).exists():
        return load
    model_files(folder)  # a download stays on this thread, where it can be interrupted
    return soon(load)


@lru_cache(maxsize=2)
def static_vectors(folder: Path | None) -> StaticVectors:
    path = _path(folder)
    with _building:
        try:
            with path.open("rb") as file, np.load(file) as stored:
                tokens, vectors = str(stored["tokens"]).split(), stored["vectors"]
        except (OSError, EOFError, ValueError, KeyError, zipfile.BadZipFile):  # missing or damaged
            tokens, vectors = _distil(Transformer(model_files(folder)))
            with suppress(OSError):  # with no writable cache, each process distils for itself
                _store(path, tokens, vectors)
    return StaticVectors(word_table(tokens)[0], np.ascontiguousarray(vectors))


def _path(folder: Path | None) -> Path:
    return hub_home() / f"static-{_FORMAT}-{fingerprint(folder)}.npz"


def _distil(model: Transformer) -> tuple[list[str], Bytes]:
    vocabulary = model.tokenizer.get_vocab()
    tokens = sorted(filter(_KNOWN.fullmatch, vocabulary))
    if not any(token.startswith("##") for token in tokens):
        raise ModelError(
            "the model has no WordPiece vocabulary: use a BERT-style model, or pass it as `encoder`"
        )
    first, last = model.tokenizer.encode("").ids
    batches = []
    with progress("preparing the model, first run only", len(tokens), "tokens") as bar:
        for at in range(0, len(tokens), _BATCH):
            batches.append(
                model.pool([[first, vocabulary[token], last] for token in tokens[at : at + _BATCH]])
            )
            bar.update(len(batches[-1]))
    vectors = unit_length(_principal_components(np.concatenate(batches))) * LENGTH
    return tokens, vectors.round().clip(-127, 127).astype(np.int8)


def _principal_components(vectors: Floats) -> Floats:
    centred = vectors - vectors.mean(axis=0, dtype=np.float64)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :WIDTH]
    reduced = np.zeros((len(vectors), WIDTH), np.float32)
    reduced[:, : axes.shape[1]] = centred @ axes
    return reduced


def _store(path: Path, tokens: list[str], vectors: Bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}.npz")
    np.savez(draft, tokens=" ".join(tokens), vectors=vectors)
    draft.replace(path)
