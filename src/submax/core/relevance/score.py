"""Each piece's relevance: a chance that it matters, so that sums of them mean something."""

from typing import NamedTuple

import numpy as np

from submax.core.features.extract import Features
from submax.core.jit import Chars, Doubles, Floats, Ints, Masks, Sealed, kernel
from submax.core.models.static import StaticVectors
from submax.core.relevance.central import centrality
from submax.core.relevance.chains import follow_chains
from submax.core.relevance.chances import share_with_antecedents, softmax
from submax.core.relevance.direct import match_directly
from submax.core.relevance.links import follow_links
from submax.core.relevance.networks import Network, logits_of, network
from submax.core.relevance.opinions import SentenceModels, opinions
from submax.core.relevance.query import bears_on_context, read_query
from submax.core.relevance.signals import CENTRAL, DIRECT, LINKED, Signals
from submax.core.text.alphabet import code_points

DIRECT_SHARE = 0.1
"""The share of relevance that ignores links, in case the question has only one hop."""


class _Verdict(NamedTuple):
    direct: Floats  # logits
    linked: Floats
    signals: Signals
    exact: Masks
    matched: bool  # whether the context has a word of the query, or one near it
    related: bool  # ... or at least words that the model can compare with the query's


def score(
    features: Sealed[Features],
    documents: Ints,
    model: StaticVectors,
    query: str,
    models: SentenceModels | None,
) -> tuple[Doubles, bool]:
    """Each piece's relevance, and whether anything in the context bears on the query."""
    if query:
        direct, linked, signals, exact, matched, related = match_query(
            features, model, code_points(query), network("direct", DIRECT), network("linked", DIRECT + LINKED)
        )
        if models:
            shifts = opinions(models, query, direct, linked)
            direct, linked = direct + shifts, linked + shifts
        if models or related:
            return _chances(features, signals, exact, direct, linked), matched
    return centrality(features, documents, network("central", CENTRAL)), False


@kernel
def match_query(
    sealed: Sealed[Features], model: StaticVectors, text: Chars, first: Network, second: Network
) -> _Verdict:
    features = sealed.contents
    query = read_query(text, features, model)
    signals, matches = match_directly(features, query)
    direct = logits_of(first, signals.view(np.float32), features.units)
    follow_links(features, query, matches, direct, signals)
    linked = logits_of(second, signals.view(np.float32), features.units)
    matched, related = bears_on_context(query)
    return _Verdict(direct, linked, signals, query.exact, matched, related)


@kernel
def _chances(
    sealed: Sealed[Features], signals: Signals, exact: Masks, direct: Floats, linked: Floats
) -> Doubles:
    features = sealed.contents
    chances, unlinked = softmax(linked, features.pieces), softmax(direct, features.pieces)
    for piece in range(len(chances)):
        chances[piece] = DIRECT_SHARE * unlinked[piece] + (1 - DIRECT_SHARE) * chances[piece]
    follow_chains(features.terms, features.units, exact, chances)
    share_with_antecedents(signals, features.units, chances)
    return chances
