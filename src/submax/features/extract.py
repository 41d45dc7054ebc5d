"""All the features of a layout, computed once however many queries follow."""

from dataclasses import dataclass

from submax.features.passages import Passages, find_passages
from submax.features.repeats import Repeats, find_repeats
from submax.features.terms import Terms, read_terms
from submax.features.vectors import DIVERSITY_WIDTH, narrow, piece_vectors, term_vectors
from submax.features.words import Words, read_words
from submax.jit import Bools, Bytes, Floats
from submax.models.protocols import Encoder, encode
from submax.models.static import StaticVectors
from submax.text.reader import Reader
from submax.units.pieces import Layout, Pieces, is_unit


@dataclass(frozen=True, slots=True)
class Features:
    text: str
    pieces: Pieces
    document_offsets: list[int]
    units: Bools
    words: Words
    terms: Terms
    model: StaticVectors | None
    term_vectors: Bytes
    directions: Floats
    """Each piece as a short unit-length vector, for diversity."""
    encodings: Floats | None
    """Each piece as the user's own encoder sees it."""
    repeats: Repeats
    passages: Passages


def in_context(text: str, pieces: Pieces, piece: int) -> str:
    """A piece after its parent, as a model should read it."""
    start, end, parent = pieces[piece].tolist()[:3]
    if parent < 0:
        return text[start:end]
    return f"{text[pieces[parent]['start'] : pieces[parent]['end']]}: {text[start:end]}"


def extract(
    text: str, reader: Reader, layout: Layout, model: StaticVectors | None, encoder: Encoder | None
) -> Features:
    pieces = layout.pieces
    words = read_words(reader, pieces)
    terms = read_terms(reader, words)
    vectors = term_vectors(reader, words, terms, model)
    if encoder is None or not len(pieces):
        encodings, directions = None, piece_vectors(terms, vectors, DIVERSITY_WIDTH)
    else:
        encodings = encode(encoder, [in_context(text, pieces, piece) for piece in range(len(pieces))])
        directions = narrow(encodings)
    units = is_unit(pieces)
    return Features(
        text=text,
        pieces=pieces,
        document_offsets=layout.document_offsets,
        units=units if units.any() else ~units,  # in a text of nothing but headings, they must serve
        words=words,
        terms=terms,
        model=model,
        term_vectors=vectors,
        directions=directions,
        encodings=encodings,
        repeats=find_repeats(reader, pieces, words, terms),
        passages=find_passages(reader, pieces, words, terms),
    )
