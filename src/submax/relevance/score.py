"""Relevance by the rarity of the query terms in a unit and its parent."""

import numpy as np

from submax.features.extract import Features
from submax.features.terms import read_terms
from submax.features.words import read_words
from submax.jit import Doubles
from submax.models.protocols import Encoder, Reranker
from submax.text.reader import reader
from submax.units.pieces import PIECE, is_unit


def score(
    features: Features,
    query: str,
    encoder: Encoder | None,
    rescorer: Encoder | None,
    reranker: Reranker | None,
) -> tuple[Doubles, bool]:
    """Each piece's relevance, and whether any word of the query was found."""
    terms, pieces = features.terms, features.pieces
    if not query:
        return is_unit(pieces) * np.diff(terms.bags.offsets) / np.sqrt(np.arange(len(pieces)) + 5), False
    text = reader(query)
    asked = read_terms(text, read_words(text, np.array([(0, len(query), -1, 0, 0, 0, 0, 0, 0, 0)], PIECE)))
    weights = terms.rarity * np.isin(
        terms.table.keys[: len(terms.counts)], asked.table.keys[: len(asked.counts)]
    )
    match = np.diff(
        np.append(0, np.cumsum(weights[terms.bags.items[: terms.bags.offsets[-1]]], dtype=np.float64))[
            terms.bags.offsets
        ]
    )
    match += np.where(pieces["parent"] >= 0, match[pieces["parent"]], 0)
    return is_unit(pieces) * np.exp(6 * match / (match.max() or 1)), bool(weights.any())
