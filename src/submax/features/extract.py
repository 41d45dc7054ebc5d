"""All the features of a layout, computed once however many queries follow."""

from dataclasses import dataclass

from submax.features.repeats import Repeats, find_repeats
from submax.features.terms import Terms, read_terms
from submax.features.vectors import DIVERSITY_WIDTH, narrow, piece_vectors, term_vectors
from submax.features.words import Words, read_words
from submax.jit import Bytes, Floats
from submax.models.protocols import Encoder, encode
from submax.models.static import StaticVectors
from submax.text.reader import Reader
from submax.units.pieces import Pieces


@dataclass(frozen=True, slots=True)
class Features:
    text: str
    pieces: Pieces
    words: Words
    terms: Terms
    term_vectors: Bytes
    directions: Floats
    """Each piece as a short unit-length vector, for diversity."""
    encodings: Floats | None
    """Each piece as the user's own encoder sees it."""
    repeats: Repeats


def in_context(text: str, pieces: Pieces, piece: int) -> str:
    """A piece after its parent, as a model should read it."""
    start, end, parent = pieces[piece].tolist()[:3]
    if parent < 0:
        return text[start:end]
    return f"{text[pieces[parent]['start'] : pieces[parent]['end']]}: {text[start:end]}"


def extract(
    text: str, reader: Reader, pieces: Pieces, static: StaticVectors | None, encoder: Encoder | None
) -> Features:
    words = read_words(reader, pieces)
    terms = read_terms(reader, words)
    vectors = term_vectors(reader, words, terms, static)
    if encoder is None or not len(pieces):
        encodings, directions = None, piece_vectors(terms, vectors, DIVERSITY_WIDTH)
    else:
        encodings = encode(encoder, [in_context(text, pieces, piece) for piece in range(len(pieces))])
        directions = narrow(encodings)
    return Features(
        text, pieces, words, terms, vectors, directions, encodings, find_repeats(reader, pieces, words, terms)
    )
