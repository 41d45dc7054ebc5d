"""The stages that need no query, units and features, and those that turn a query into a task."""

from typing import NamedTuple

from submax.engine import Engine
from submax.features.costs import Costs, costs_of
from submax.features.counts import count_soon
from submax.features.extract import Features, extract
from submax.features.vectors import NO_DIRECTIONS, narrow
from submax.fitting.drafts import Drafter
from submax.jit import Bools, Chars, Doubles, Floats, Sealed
from submax.models.protocols import encode
from submax.models.static import StaticVectors
from submax.options import Kind, Weights
from submax.relevance.opinions import Judges
from submax.relevance.score import score
from submax.selection.weighing import pose
from submax.text.alphabet import code_points
from submax.text.source import Source
from submax.units.cuts import loosen_record
from submax.units.pieces import Layout, Pin, in_context
from submax.units.split import split


class Analysis(NamedTuple):
    engine: Engine
    source: Source
    chars: Chars
    tokens: int
    layout: Layout
    model: StaticVectors
    features: Sealed[Features]
    costs: Costs
    encodings: Floats | None  # each piece as the user's own encoder sees it

    def score(self, asked: str) -> tuple[Doubles, bool]:
        """Each piece's relevance to what was `asked`, or else to the text's own question, if it has one."""
        engine, layout = self.engine, self.layout
        query, judges = asked or layout.query or "", None
        if query and (engine.rescorer or engine.encoder is not None or engine.reranker is not None):
            judges = Judges(
                self.source.text,
                layout.pieces,
                engine.encoder,
                self.encodings,
                engine.rescorer,
                engine.reranker,
            )
        return score(self.features, layout.document_offsets, self.model, query, judges)

    def drafter(self, asked: str, relevance: Doubles, matched: bool, required: Bools) -> Drafter:
        w = self.engine.weights or (Weights.QUERY if asked or self.layout.query else Weights.NO_QUERY)
        shares = float(w.coverage), float(w.diversity), float(w.relevance), float(w.token_price)
        least_pin = int(Pin.ALWAYS if asked else Pin.WITHOUT_QUERY)
        task = pose(self.features, self.costs, relevance, shares, required, least_pin, matched)
        return Drafter(self.source, self.chars, self.layout, self.engine.count, task)


def analyse(
    engine: Engine, source: Source, kind: Kind | None, tokens: int | None, loose_record: int | None = None
) -> Analysis:
    """`tokens` is the source's count, if that is known. A `loose_record` is split into its values."""
    text, static_soon = source.text, engine.static_soon()
    chars = code_points(text)
    seen = chars.copy() if "\\" in text else chars  # where splitting undoes JSON's escapes
    layout = split(source, seen, kind)
    if loose_record is not None:
        layout = loosen_record(text, seen, layout, loose_record)
    pieces, encodings, directions = layout.pieces, None, NO_DIRECTIONS
    counted = count_soon(engine.count, text, chars, pieces, tokens)
    if engine.encoder is not None and len(pieces):
        encodings = encode(engine.encoder, [in_context(text, pieces, at) for at in range(len(pieces))])
        directions = narrow(encodings)
    model = static_soon()
    features = extract(seen, pieces, model, directions)
    piece_tokens, tokens = counted()
    costs = costs_of(pieces, layout.ties, piece_tokens, engine.marker_tokens)
    return Analysis(engine, source, chars, tokens, layout, model, features, costs, encodings)
