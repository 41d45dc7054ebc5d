"""All the features of a text's pieces, computed once however many queries follow."""

from typing import NamedTuple

import numpy as np

from submax.core.features.passages import Passages, find_passages
from submax.core.features.repeats import Repeats, find_repeats
from submax.core.features.shape import describe_shapes
from submax.core.features.terms import Terms, read_terms
from submax.core.features.words import Words, read_words
from submax.core.jit import Bools, Chars, FloatRows, Ints, Sealed, kernel, step
from submax.core.units.pieces import Pieces, Role

_WHOLE = Role.WHOLE.value


class Features(NamedTuple):
    pieces: Pieces
    documents: Ints  # their offsets among the pieces
    units: Bools
    words: Words
    terms: Terms
    repeats: Repeats
    passages: Passages
    shapes: FloatRows


@kernel
def extract(
    text: Chars, pieces: Pieces, documents: Ints, for_queries: bool
) -> tuple[Sealed[Features], FloatRows]:
    """The features, and their `shapes` again for Python to hand to a network."""
    units = np.empty(len(pieces), np.bool_)
    _find_units(pieces, units)
    words = read_words(text, pieces, 0)
    terms = read_terms(text, words)
    passages = find_passages(text, pieces, words, terms, for_queries)
    features = Features(
        pieces=pieces,
        documents=documents,
        units=units,
        words=words,
        terms=terms,
        repeats=find_repeats(text, pieces, words, terms),
        passages=passages,
        shapes=describe_shapes(text, pieces, documents, words, terms, passages),
    )
    return Sealed(features), features.shapes


@step
def _find_units(pieces: Pieces, units: Bools) -> None:
    """In a text of nothing but headings, they must serve."""
    bare = True
    for piece in range(len(pieces)):
        bare &= pieces[piece].role > _WHOLE
    for piece in range(len(pieces)):
        units[piece] = bare or pieces[piece].role <= _WHOLE
