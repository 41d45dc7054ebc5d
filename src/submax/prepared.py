"""One context, from the caller's arguments to a result."""

import numpy as np

from submax.core.account import Account, Untouched
from submax.core.analysis import Analysis
from submax.core.engine import Engine
from submax.core.fitting.drafts import Drafter
from submax.core.fitting.fit import best_is_oversized_record, fit
from submax.core.jit import Bools, Doubles
from submax.core.text.source import join
from submax.core.units.keep import every, matching
from submax.document import Context, as_documents
from submax.errors import InputError
from submax.options import (
    Every,
    Keep,
    Kind,
    Rule,
    as_patterns,
    check_choice,
    check_size,
    may_fit,
    resolve_budget,
)
from submax.result import KeptDocument, Result


class Prepared:
    """A context that is split and encoded once, for any number of queries. Thread-safe."""

    def __init__(self, engine: Engine, context: Context, kind: Kind | None) -> None:
        if kind is not None:
            check_choice("kind", kind, Kind)
        self._engine, self._kind = engine, kind
        self._analysis: Analysis | None = None
        self._source = join(as_documents(context))
        self._tokens: int | None = None if self._source.text else 0

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_analysis": None}

    def __setstate__(self, state: dict[str, object]) -> None:
        """Compiled code's own arrays cannot be pickled, so a copy works them out again."""
        vars(self).update(state)
        self._analyse().settle()

    @property
    def original_tokens(self) -> int:
        """The tokens of the uncompressed context."""
        if self._tokens is None:
            analysis = self._analysis
            self._tokens = analysis.settle()[0] if analysis else self._engine.count([self._source.text])[0]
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
        rules, asked, scores = as_patterns(keep), (query or "").strip(), None
        if not may_fit(len(self._source.text), ratio, budget):
            scores = self._score(asked)  # while the input is counted
        budget = resolve_budget(self.original_tokens, ratio, budget)
        if self.original_tokens <= budget:
            return self._unchanged(budget)
        if scores := scores or self._score(asked):
            return self._compress(asked, *scores, budget, rules)
        return Result("", 0, self.original_tokens, budget, (), ("the input is only white space",), list)

    def required_tokens(self, keep: Keep) -> int:
        """The tokens of an output with only what `keep` matches, or 0 if that is nothing."""
        required = self._required(as_patterns(keep), [])
        if not required.any():
            return 0
        drafter = self._analyse().drafter("", np.zeros(len(required)), False, required)
        return min(drafter.least().tokens, self.original_tokens)

    def _analyse(self, for_queries: bool = True) -> Analysis:
        """Input that fits its budget is never analysed, so it needs no model.

        The first call decides `for_queries`. It is false only in a lone `Compressor.compress` with no query.
        """
        self._analysis = self._analysis or Analysis(
            self._engine, self._source, self._kind, tokens=self._tokens, for_queries=for_queries
        )
        return self._analysis

    def _score(self, asked: str) -> tuple[Doubles, bool] | None:
        """None if there is nothing but white space."""
        if self._source.text and len((analysis := self._analyse(bool(asked))).layout.pieces):
            return analysis.score(asked)
        return None

    def _compress(
        self, asked: str, relevance: Doubles, matched: bool, budget: int, rules: list[Rule]
    ) -> Result:
        analysis, original = self._analyse(), self.original_tokens
        warnings: list[str] = []
        drafter = analysis.drafter(asked, relevance, matched, self._required(rules, warnings))
        if analysis.query(asked) and not matched:
            warnings.append("the query shares no word with the context")
        if best_is_oversized_record(drafter, budget):
            drafter = self._with_loose_record(asked, drafter.task.best)
            warnings.append("a record was split to fit the budget")

        (text, documents), tokens, packing, cut = fit(drafter, budget, self._engine.solver, original)
        if cut >= 0:
            warnings.append("a sentence was cut short to fit the budget")
        if len(pins := drafter.task.pins) and not packing.shown[pins].all():
            warnings.append("part of the instruction or question did not fit the budget")
        account = Account(self._source, drafter.layout, drafter.task, packing, cut)
        return Result(text, tokens, original, budget, documents, tuple(warnings), account)

    def _with_loose_record(self, asked: str, record: int) -> Drafter:
        loose = Analysis(
            self._engine, self._source, self._kind, tokens=self._tokens, for_queries=True, loose_record=record
        )
        return loose.drafter(asked, *loose.score(asked), np.zeros(len(loose.layout.pieces), np.bool_))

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
