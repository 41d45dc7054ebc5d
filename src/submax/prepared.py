"""One context on its way through the stages: units, features, relevance, selection, rendering."""

from typing import NamedTuple

import numpy as np

from submax.account import Account, Untouched
from submax.document import Context, as_documents
from submax.engine import Engine
from submax.errors import InputError
from submax.features.costs import Costs, costs_of, piece_texts
from submax.features.extract import Features, extract
from submax.fitting import Fitter
from submax.jit import Bools, Ints
from submax.options import Every, Kind, Weights, check_choice, check_size, may_fit, resolve_budget
from submax.relevance.opinions import Judges
from submax.relevance.score import score
from submax.result import KeptDocument, Result
from submax.selection.packing import Task
from submax.selection.weighing import weigh
from submax.text.background import count_soon
from submax.text.reader import reader
from submax.text.source import join
from submax.units.cuts import loosen_record
from submax.units.keep import Keep, Rule, as_patterns, every, matching
from submax.units.pieces import Layout, Pin
from submax.units.split import split


class _Analysis(NamedTuple):
    layout: Layout
    features: Features
    costs: Costs
    candidates: Bools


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
        if not len(self._analyse().candidates):
            return Result("", 0, self.original_tokens, budget, (), ("the input is only white space",), list)
        return self._compress((query or "").strip(), budget, rules)

    def _analyse(self) -> _Analysis:
        """Input that fits its budget is never analysed, so it needs no model."""
        self._analysis = self._analysis or self._analyse_anew()
        return self._analysis

    def _analyse_anew(self, loose_record: int | None = None) -> _Analysis:
        engine, text = self._engine, self._source.text
        whole = count_soon(engine.count, [text], len(text)) if self._tokens is None else None
        chars = reader(text)
        layout = split(self._source, chars, self._kind)
        if loose_record is not None:
            layout = loosen_record(text, chars, layout, loose_record)
        tokens = count_soon(engine.count, piece_texts(text, chars.chars, layout), len(text))
        features = extract(text, chars, layout, engine.static, engine.encoder)
        candidates = features.units & ~features.repeats.copies
        if whole is not None:
            (self._tokens,) = whole()
        return _Analysis(layout, features, costs_of(layout, tokens(), engine.marker_tokens), candidates)

    def _fitter(self, analysis: _Analysis, query: str, budget: int, required: Ints) -> tuple[Fitter, bool]:
        """The problem that a query poses, and whether any of its words was found."""
        engine, (layout, features, costs, candidates) = self._engine, analysis
        judges = Judges(engine.encoder, engine.rescorer if query else None, engine.reranker)
        relevance, matched = score(features, query, judges)
        if not matched:  # only a query can tell one repeat of a log line from another
            candidates = candidates & ~layout.pieces["repeat"]
        weights = engine.weights or (Weights.QUERY if query else Weights.NO_QUERY)
        task = Task(weigh(features, costs, relevance, weights), costs, candidates, required)
        return Fitter(self._source, layout, engine.count, task, budget, self.original_tokens), matched

    def _compress(self, asked: str, budget: int, rules: list[Rule]) -> Result:
        analysis, source = self._analyse(), self._source
        warnings: list[str] = []
        query, required = asked or analysis.layout.query or "", _indices(self._required(rules, warnings))
        fitter, matched = self._fitter(analysis, query, budget, required)
        if query and not matched:
            warnings.append("the query shares no word with the context")
        if (record := fitter.oversized_record()) is not None:
            fitter, _ = self._fitter(self._analyse_anew(record), query, budget, required)
            warnings.append("a record was split to fit the budget")

        layout, task = fitter.layout, fitter.task
        pinned = layout.pieces["pin"] >= (Pin.ALWAYS if asked else Pin.WITHOUT_QUERY).value
        pinned[required] = False
        pins = _indices(pinned)
        draft = fitter.fit(pins, self._engine.solver)
        if draft.cut >= 0:
            warnings.append("a sentence was cut short to fit the budget")
        if not draft.packing.shown[pins].all():
            warnings.append("part of the instruction or question did not fit the budget")
        account = Account(source, layout, task, draft.packing, pins, draft.cut)
        text, documents = draft.rendering
        return Result(text, draft.tokens, self.original_tokens, budget, documents, tuple(warnings), account)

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


def _indices(mask: Bools) -> Ints:
    return mask.nonzero()[0].astype(np.int32)
