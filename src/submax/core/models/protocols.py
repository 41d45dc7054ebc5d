"""What a user's own model must offer, and the checks on what it returns."""

from typing import Any, Protocol

import numpy as np

from submax.core.jit import Floats
from submax.errors import ModelError


class Encoder(Protocol):
    """A model that gives each text a vector, as `SentenceTransformer` and model2vec do."""

    def encode(self, texts: list[str], /) -> Any:
        """An array with one row for each text."""


class Reranker(Protocol):
    """A model that scores (query, text) pairs, as `CrossEncoder` does."""

    def predict(self, pairs: list[tuple[str, str]], /) -> Any:
        """One score for each pair. Higher is more relevant."""


def unit_length(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32(1e-12))
    return scaled


def encode(encoder: Encoder, texts: list[str], width: int | None = None) -> Floats:
    """The unit-length vectors of `texts`."""
    vectors = _checked("encoder", encoder.encode(texts))
    if (
        vectors.ndim != 2
        or len(vectors) != len(texts)
        or not vectors.size
        or width not in (None, vectors.shape[1])
    ):
        raise ModelError(
            f"the encoder returned the shape {vectors.shape} for {len(texts)} texts: "
            "make it return one row for each text, always of the same width"
        )
    return unit_length(vectors)


def rerank(reranker: Reranker, query: str, texts: list[str]) -> Floats:
    scores = _checked("reranker", reranker.predict([(query, text) for text in texts]))
    if scores.shape not in ((len(texts),), (len(texts), 1)):
        raise ModelError(
            f"the reranker returned the shape {scores.shape} for {len(texts)} pairs: "
            "make it return one score each"
        )
    return scores.ravel()


def _checked(model: str, output: Any) -> Floats:
    try:
        array = np.asarray(output, np.float32)
    except (TypeError, ValueError) as error:
        raise ModelError(f"the {model} returned no array of numbers: make it return a NumPy array") from error
    if not np.isfinite(array).all():
        raise ModelError(f"the {model} returned NaN or infinite values: check its weights and precision")
    return array
