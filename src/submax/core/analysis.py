"""The stages that need no query, units and features, and those that turn a query into a task."""

from submax.core.engine import Engine
from submax.core.features.costs import Costs, costs_of
from submax.core.features.counts import Counts
from submax.core.features.extract import extract
from submax.core.features.vectors import NO_DIRECTIONS, narrow
from submax.core.fitting.drafts import Drafter
from submax.core.jit import Bools, Doubles
from submax.core.models.protocols import encode
from submax.core.relevance.opinions import Judges
from submax.core.relevance.score import score
from submax.core.selection.weighing import pose
from submax.core.text.alphabet import code_points
from submax.core.text.source import Source
from submax.core.units.pieces import Pin, in_context
from submax.formats.cuts import loosen_record
from submax.formats.split import split
from submax.options import Kind, Weights


class Analysis:
    """Tokens are counted beside the rest, until `settle` waits for them. After that nothing changes."""

    def __init__(
        self,
        engine: Engine,
        source: Source,
        kind: Kind | None,
        *,
        tokens: int | None,
        for_queries: bool,
        loose_record: int | None = None,
    ) -> None:
        """`tokens` is the source's count, if that is known. A `loose_record` is split into its values."""
        self._engine, self._source, text = engine, source, source.text
        static_soon, self._chars = engine.static_soon(), code_points(text)
        counts = Counts(engine.count, text, self._chars, tokens)
        seen = self._chars.copy() if "\\" in text else self._chars  # where splitting undoes JSON's escapes
        self.layout = split(source, seen, kind)
        if loose_record is not None:
            self.layout = loosen_record(text, seen, self.layout, loose_record)
        pieces, self._encodings, directions = self.layout.pieces, None, NO_DIRECTIONS
        self._counted = counts.by_piece(pieces)
        self._settled: tuple[int, Costs] | None = None
        if engine.encoder is not None and len(pieces):
            self._encodings = encode(
                engine.encoder, [in_context(text, pieces, at) for at in range(len(pieces))]
            )
            directions = narrow(self._encodings)
        self.model = static_soon()
        self.features = extract(seen, pieces, self.model, directions, for_queries or bool(self.layout.query))

    def settle(self) -> tuple[int, Costs]:
        """The tokens of the source, and what each piece costs."""
        if self._settled is None:
            total, tokens = self._counted()
            self._settled = (
                total,
                costs_of(self.layout.pieces, self.layout.ties, tokens, self._engine.marker_tokens),
            )
        return self._settled

    def query(self, asked: str) -> str:
        """What was `asked`, or else the text's own question, if it has one."""
        return asked or self.layout.query or ""

    def score(self, asked: str) -> tuple[Doubles, bool]:
        """Each piece's relevance, and whether anything in the context bears on the query."""
        engine, layout = self._engine, self.layout
        query, judges = self.query(asked), None
        if query and (engine.rescorer or engine.encoder is not None or engine.reranker is not None):
            judges = Judges(
                self._source.text,
                layout.pieces,
                engine.encoder,
                self._encodings,
                engine.rescorer,
                engine.reranker,
            )
        return score(self.features, layout.document_offsets, self.model, query, judges)

    def drafter(self, asked: str, relevance: Doubles, matched: bool, required: Bools) -> Drafter:
        w = self._engine.weights or (Weights.QUERY if self.query(asked) else Weights.NO_QUERY)
        shares = float(w.coverage), float(w.diversity), float(w.relevance), float(w.token_price)
        least_pin = int(Pin.ALWAYS if asked else Pin.WITHOUT_QUERY)
        task = pose(self.features, self.settle()[1], relevance, shares, required, least_pin, matched)
        return Drafter(self._source, self._chars, self.layout, self._engine.count, task)
