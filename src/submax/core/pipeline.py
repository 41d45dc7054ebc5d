"""One compression, stage by stage: text -> units -> features -> relevance -> selection -> rendering."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from submax.core.config import Config
from submax.core.explain import explain_choices, explain_unchanged
from submax.core.features.costs import Costs, costs_of
from submax.core.features.counts import Counts
from submax.core.features.extract import Features, extract
from submax.core.features.vectors import NO_DIRECTIONS, narrow
from submax.core.fitting.blocks import with_blocks
from submax.core.fitting.drafts import Drafter
from submax.core.fitting.fit import best_is_oversized_record, fit, insist_on_record, with_loose_record
from submax.core.jit import Bools, Chars, Doubles, FloatRows, Floats, Ints, Sealed, compile_ahead
from submax.core.models.protocols import encode
from submax.core.models.static import StaticVectors
from submax.core.relevance.opinions import SentenceModels
from submax.core.relevance.score import match_query, score
from submax.core.rendering.runs import find_runs
from submax.core.selection.exact_lazy import exact_lazy
from submax.core.selection.packing import pack
from submax.core.selection.weighing import Shares, build_task
from submax.core.text.alphabet import code_points
from submax.core.text.background import once
from submax.core.text.source import Source
from submax.core.units.keep import required_pieces
from submax.core.units.pieces import Layout, Pin, in_context
from submax.formats.cuts import loosen_record
from submax.formats.split import split
from submax.options import Kind, Rule, Weights, may_fit, resolve_budget
from submax.result import KeptDocument, Result


class Job(NamedTuple):
    """A context, and how to read it."""

    config: Config
    source: Source
    kind: Kind | None


class Request(NamedTuple):
    query: str
    ratio: float | None
    budget: int | None
    keep: list[Rule]


class Analysis(NamedTuple):
    """All that is known of a context before a query is. It serves any number of them."""

    chars: Chars
    layout: Layout
    features: Sealed[Features]
    vectors: StaticVectors
    encodings: FloatRows | None  # by piece, from the user's own encoder
    counted: Callable[[], tuple[int, Costs]]  # waits for the source's tokens, and what each piece costs


def compress(job: Job, request: Request, analysis: Analysis | None = None) -> Result:
    """Run every stage, but for those that an earlier `analysis` of the same job has done."""
    config, source, query = job.config, job.source, request.query
    if result := _if_it_fits(job, request, analysis):  # text: what fits is never split, and needs no model
        return result
    analysis = analysis or analyse(job, for_queries=bool(query))  # units and features
    relevance, matched = _score(job, analysis, query)  # relevance, while a second core counts tokens
    original = analysis.counted()[0]
    budget = resolve_budget(original, request.ratio, request.budget)
    if original <= budget:
        return _unchanged(job, query, original, budget)
    if not len(relevance):
        return Result(
            "", 0, original, budget, (), (*source.warnings, "the input is only white space"), (), list
        )

    required, warnings = required_pieces(source, analysis.layout.pieces, request.keep)
    if (query or analysis.layout.query) and not matched:
        warnings.append("the query shares no word with the context")
    drafter = _drafter(job, analysis, query, relevance, matched, required)
    if best_is_oversized_record(drafter, budget):
        loose = analyse(job, loose_record=drafter.task.best)
        drafter = with_loose_record(drafter, _drafter(job, loose, query, *_score(job, loose, query)))
        warnings.append("a record was split to fit the budget")
    pins = drafter.task.pins
    asked = (query or analysis.layout.query or "") if matched else ""
    drafter, blocks = (
        with_blocks(insist_on_record(drafter, budget), asked, budget) if asked else (drafter, [])
    )

    draft = fit(drafter, budget, config.solver, original)  # selection and rendering, until a recount fits
    if draft.cut >= 0:
        warnings.append("a sentence was cut short to fit the budget")
    if len(pins) and len(missed := pins[~draft.packing.shown[pins]]):
        what = "run's failures" if drafter.layout.pieces["boost"][missed[0]] else "instruction or question"
        warnings.append(f"part of the {what} did not fit the budget")
    warnings += [warning for units, warning in blocks if warning and not draft.packing.shown[units].all()]
    return Result(
        text=draft.rendering.text,
        tokens=draft.tokens,
        original_tokens=original,
        budget=budget,
        documents=draft.rendering.documents,
        warnings=(*source.warnings, *warnings),
        inputs=tuple(source.documents),
        _explain=partial(explain_choices, source, drafter.layout, drafter.task, draft.packing, draft.cut),
        query=query or analysis.layout.query or "",
    )


def analyse(job: Job, *, for_queries: bool = True, loose_record: int | None = None) -> Analysis:
    """Cut a context into pieces, and describe each. A `loose_record` is split into its values."""
    config, text = job.config, job.source.text
    compile_ahead(match_query, exact_lazy, pack, find_runs)
    vectors_soon, chars = config.vectors_soon(), code_points(text)
    counts = Counts(config.count, text, chars)

    layout = split(job.source, chars, job.kind)
    if loose_record is not None:
        layout = loosen_record(text, layout, loose_record)
    pieces, tokens_soon = layout.pieces, counts.by_piece(layout.pieces)

    encodings, directions = None, NO_DIRECTIONS
    if config.encoder is not None and len(pieces):
        encodings = encode(config.encoder, [in_context(text, pieces, at) for at in range(len(pieces))])
        directions = narrow(encodings)
    vectors = vectors_soon()
    features = extract(layout.chars, pieces, vectors, directions, for_queries or bool(layout.query))

    def counted() -> tuple[int, Costs]:
        total, tokens = tokens_soon()
        return total, costs_of(pieces, layout.ties, tokens, config.marker_tokens)

    return Analysis(chars, layout, features, vectors, encodings, once(counted))


def least_tokens(job: Job, analysis: Analysis, keep: list[Rule]) -> int:
    """The tokens of an output with only what `keep` matches, or 0 if that is nothing."""
    required, _ = required_pieces(job.source, analysis.layout.pieces, keep)
    if not required.any():
        return 0
    drafter = _drafter(job, analysis, "", np.zeros(len(required)), False, required)
    return min(drafter.least().tokens, analysis.counted()[0])


def _score(job: Job, analysis: Analysis, query: str) -> tuple[Doubles, bool]:
    config, layout, models = job.config, analysis.layout, None
    if not len(layout.pieces):
        return np.empty(0), False
    query = query or layout.query or ""
    if query and (config.rescorer or config.encoder is not None or config.reranker is not None):
        models = SentenceModels(
            job.source.text,
            layout.pieces,
            config.encoder,
            analysis.encodings,
            config.rescorer,
            config.reranker,
        )
    return score(analysis.features, layout.document_offsets, analysis.vectors, query, models)


def _drafter(
    job: Job, analysis: Analysis, query: str, relevance: Doubles, matched: bool, required: Bools | None = None
) -> Drafter:
    config, layout = job.config, analysis.layout
    w = config.weights or (Weights.QUERY if query or layout.query else Weights.NO_QUERY)
    shares = Shares(float(w.coverage), float(w.diversity), float(w.relevance), float(w.token_price))
    required = np.zeros(len(relevance), np.bool_) if required is None else required
    pinned = layout.pieces["pin"] >= (Pin.ALWAYS if query else Pin.WITHOUT_QUERY).value
    task = build_task(
        analysis.features, analysis.counted()[1], relevance, shares, (required, pinned), matched
    )
    if len(task.pins):
        task = task._replace(pins=_by_urgency(task.pins, layout.pieces["boost"], relevance * matched))
    return Drafter(job.source, analysis.chars, layout, config.count, task)


def _by_urgency(pins: Ints, boosts: Floats, relevance: Doubles) -> Ints:
    """A prompt's pins in reading order, then a run's, which have boosts: its verdict, then its failures."""
    boosts, shares = boosts[pins], relevance[pins] / (relevance[pins].max() or 1.0)
    ordered: Ints = pins[np.argsort(np.where(boosts > 0, -boosts - shares, -np.inf), kind="stable")]
    return ordered


def _if_it_fits(job: Job, request: Request, analysis: Analysis | None) -> Result | None:
    text = job.source.text
    if text and not may_fit(len(text), request.ratio, request.budget):
        return None
    tokens = analysis.counted()[0] if analysis else job.config.count([text])[0] if text else 0
    budget = resolve_budget(tokens, request.ratio, request.budget)
    return _unchanged(job, request.query, tokens, budget) if tokens <= budget else None


def _unchanged(job: Job, query: str, tokens: int, budget: int) -> Result:
    source = job.source
    documents = tuple(
        KeptDocument(index, d.text, d.title, d.id, d.metadata, (0, len(d.text)) if d.text else ())
        for index, d in enumerate(source.documents)
        if d.text or d.title
    )
    texts = [document.text for document in source.documents]
    explain = partial(
        explain_unchanged, source, [tokens] if texts == [source.text] else job.config.count(texts)
    )
    return Result(
        text=source.text,
        tokens=tokens,
        original_tokens=tokens,
        budget=budget,
        documents=documents,
        warnings=source.warnings,
        inputs=tuple(source.documents),
        _explain=explain,
        query=query,
    )
