"""All the features of a text's pieces, computed once however many queries follow."""

from typing import NamedTuple

import numpy as np

from submax.core.features.passages import Passages, find_passages
from submax.core.features.repeats import Repeats, find_repeats
from submax.core.features.terms import Terms, read_terms
from submax.core.features.vectors import piece_vectors, term_vectors
from submax.core.features.words import Words, read_words
from submax.core.jit import Bools, ByteRows, Chars, FloatRows, Sealed, kernel, step
from submax.core.models.static import StaticVectors
from submax.core.units.pieces import Pieces, Role

_WHOLE = Role.WHOLE.value


class Features(NamedTuple):
    pieces: Pieces
    units: Bools
    words: Words
    terms: Terms
    term_vectors: ByteRows
    directions: FloatRows  # each piece as a short unit-length vector, for diversity
    repeats: Repeats
    passages: Passages


@kernel
def extract(
    text: Chars, pieces: Pieces, model: StaticVectors, directions: FloatRows, for_queries: bool
) -> Sealed[Features]:
    """With no `directions` from a sentence encoder, they are made from the terms' vectors."""
    units = np.empty(len(pieces), np.bool_)
    _find_units(pieces, units)
    words = read_words(text, pieces, 0)
    terms = read_terms(text, words)
    vectors = term_vectors(text, words, terms, model, True)
    features = Features(
        pieces=pieces,
        units=units,
        words=words,
        terms=terms,
        term_vectors=vectors,
        directions=directions if len(directions) else piece_vectors(terms, vectors),
        repeats=find_repeats(text, pieces, words, terms),
        passages=find_passages(text, pieces, words, terms, for_queries),
    )
    return Sealed(features)


@step
def _find_units(pieces: Pieces, units: Bools) -> None:
    """In a text of nothing but headings, they must serve."""
    bare = True
    for piece in range(len(pieces)):
        bare &= pieces[piece].role > _WHOLE
    for piece in range(len(pieces)):
        units[piece] = bare or pieces[piece].role <= _WHOLE
