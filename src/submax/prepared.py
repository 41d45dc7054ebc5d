"""One context on its way through the stages: units, features, relevance, selection, rendering."""

from typing import NamedTuple

import numpy as np

from submax.account import Account, Untouched
from submax.document import Context, as_documents
from submax.engine import Engine
from submax.errors import InputError
from submax.features.costs import Costs, costs_of
from submax.features.counts import count_soon
from submax.features.extract import Features, extract
from submax.features.vectors import NO_DIRECTIONS, narrow
from submax.fitting.drafts import Drafter
from submax.fitting.fit import best_is_oversized_record, fit
from submax.jit import Bools, Chars, Floats, Sealed
from submax.models.protocols import encode
from submax.models.static import StaticVectors
from submax.options import Every, Kind, Weights, check_choice, check_size, may_fit, resolve_budget
from submax.relevance.opinions import Judges
from submax.relevance.score import score
from submax.result import KeptDocument, Result
from submax.selection.weighing import pose
from submax.text.alphabet import code_points
from submax.text.source import join
from submax.units.cuts import loosen_record
from submax.units.keep import Keep, Rule, as_patterns, every, matching
from submax.units.pieces import Layout, Pin, in_context
from submax.units.split import split


class _Analysis(NamedTuple):
    chars: Chars
    layout: Layout
    model: StaticVectors
    features: Sealed[Features]
    costs: Costs
    encodings: Floats | None  # each piece as the user's own encoder sees it


class Prepared:
    """A context that is split and encoded once, for any number of queries. Thread-safe."""

    def __init__(self, engine: Engine, context: Context, kind: Kind | None) -> None:
        if kind is not None:
            check_choice("kind", kind, Kind)
        self._engine, self._kind = engine, kind
        self._analysis: _Analysis | None = None
        self._source = join(as_documents(context))
        self._tokens: int | None = None if self._source.text else 0

    @property
    def original_tokens(self) -> int:
        """The tokens of the uncompressed context."""
        if self._tokens is None:
            (self._tokens,) = self._engine.count([self._source.text])
        return self._tokens

    def compress(
        self,
        query: str | None = None,
        *,
        ratio: float | None = None,
        budget: int | None = None,
        keep: Keep = (),
    ) -> Result:
        """As `Compressor.compress`, for this context."""
        check_size(ratio, budget)
        if not isinstance(query, str | None):
            raise InputError(
                f"the query must be a string or None, not {type(query).__name__}: name ratio= and budget="
            )
        rules = as_patterns(keep)
        if self._source.text and not may_fit(len(self._source.text), ratio, budget):
            self._analyse()  # which counts the input meanwhile
        budget = resolve_budget(self.original_tokens, ratio, budget)
        if self.original_tokens <= budget:
            return self._unchanged(budget)
        if not len(self._analyse().layout.pieces):
            return Result("", 0, self.original_tokens, budget, (), ("the input is only white space",), list)
        return self._compress((query or "").strip(), budget, rules)

    def _analyse(self) -> _Analysis:
        """Input that fits its budget is never analysed, so it needs no model."""
        self._analysis = self._analysis or self._analyse_anew()
        return self._analysis

    def _analyse_anew(self, loose_record: int | None = None) -> _Analysis:
        engine, text = self._engine, self._source.text
        static_soon, chars = engine.static_soon(), code_points(text)
        seen = chars.copy()  # where splitting undoes JSON's escapes
        layout = split(self._source, seen, self._kind)
        if loose_record is not None:
            layout = loosen_record(text, seen, layout, loose_record)
        pieces, encodings, directions = layout.pieces, None, NO_DIRECTIONS
        counted = count_soon(engine.count, text, chars, pieces, self._tokens)
        if engine.encoder is not None and len(pieces):
            encodings = encode(engine.encoder, [in_context(text, pieces, at) for at in range(len(pieces))])
            directions = narrow(encodings)
        model = static_soon()
        features = extract(seen, pieces, model, directions)
        tokens, self._tokens = counted()
        costs = costs_of(pieces, layout.ties, tokens, engine.marker_tokens)
        return _Analysis(chars, layout, model, features, costs, encodings)

    def _drafter(self, analysis: _Analysis, asked: str, required: Bools) -> tuple[Drafter, bool]:
        """The task that a query sets, and whether none of its words was found."""
        engine, (chars, layout, model, features, costs, encodings) = self._engine, analysis
        query, judges = asked or layout.query or "", None
        if query and (engine.rescorer or engine.encoder is not None or engine.reranker is not None):
            judges = Judges(
                self._source.text, layout.pieces, engine.encoder, encodings, engine.rescorer, engine.reranker
            )
        relevance, matched = score(features, layout.document_offsets, model, query, judges)
        w = engine.weights or (Weights.QUERY if query else Weights.NO_QUERY)
        shares = float(w.coverage), float(w.diversity), float(w.relevance), float(w.token_price)
        least_pin = int(Pin.ALWAYS if asked else Pin.WITHOUT_QUERY)
        task = pose(features, costs, relevance, shares, required, least_pin, matched)
        return Drafter(self._source, chars, layout, engine.count, task), bool(query) and not matched

    def _compress(self, asked: str, budget: int, rules: list[Rule]) -> Result:
        warnings: list[str] = []
        drafter, unmatched = self._drafter(self._analyse(), asked, self._required(rules, warnings))
        if unmatched:
            warnings.append("the query shares no word with the context")
        if best_is_oversized_record(drafter, budget):
            loose = self._analyse_anew(drafter.task.best)
            drafter, _ = self._drafter(loose, asked, np.zeros(len(loose.layout.pieces), np.bool_))
            warnings.append("a record was split to fit the budget")

        (text, documents), tokens, packing, cut = fit(
            drafter, budget, self._engine.solver, self.original_tokens
        )
        if cut >= 0:
            warnings.append("a sentence was cut short to fit the budget")
        if len(pins := drafter.task.pins) and not packing.shown[pins].all():
            warnings.append("part of the instruction or question did not fit the budget")
        account = Account(self._source, drafter.layout, drafter.task, packing, cut)
        return Result(text, tokens, self.original_tokens, budget, documents, tuple(warnings), account)

    def _required(self, rules: list[Rule], warnings: list[str]) -> Bools:
        pieces = self._analyse().layout.pieces
        required = np.zeros(len(pieces), np.bool_)
        for position, rule in enumerate(rules):
            if isinstance(rule, Every):
                required |= every(pieces, rule)
                continue
            found = matching(self._source.text, pieces, rule)
            if not found.any():
                warnings.append(f"nothing matches keep[{position}]")
            required |= found
        return required

    def _unchanged(self, budget: int) -> Result:
        source, tokens = self._source, self.original_tokens
        documents = tuple(
            KeptDocument(index, d.text, d.title, d.id, d.metadata, (0, len(d.text)) if d.text else ())
            for index, d in enumerate(source.documents)
            if d.text or d.title
        )
        texts = [document.text for document in source.documents]
        account = Untouched(source, [tokens] if texts == [source.text] else self._engine.count(texts))
        return Result(source.text, tokens, tokens, budget, documents, (), account)
