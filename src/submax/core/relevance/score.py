"""Each piece's relevance: a chance that it matters, so that sums of them mean something."""

from typing import NamedTuple

from submax.core.features.extract import Features
from submax.core.jit import Chars, Doubles, Floats, Ints, Sealed, builder
from submax.core.models.static import StaticVectors
from submax.core.relevance.central import centrality
from submax.core.relevance.chains import follow_chains
from submax.core.relevance.chances import share_with_antecedents, softmax
from submax.core.relevance.direct import match_directly
from submax.core.relevance.links import follow_links
from submax.core.relevance.networks import judge, networks
from submax.core.relevance.opinions import Judges, opinions
from submax.core.relevance.query import Masks, bears_on_context, read_query
from submax.core.relevance.signals import Signals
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
    features: Sealed[Features], documents: Ints, model: StaticVectors, query: str, judges: Judges | None
) -> tuple[Doubles, bool]:
    """Each piece's relevance, and whether anything in the context bears on the query."""
    if query:
        direct, linked, signals, exact, matched, related = _weigh_up(features, model, code_points(query))
        if judges:
            shifts = opinions(judges, query, direct, linked)
            direct, linked = direct + shifts, linked + shifts
        if judges or related:
            return _chances(features, signals, exact, direct, linked), matched
    return centrality(features, documents), False


@builder
def _weigh_up(sealed: Sealed[Features], model: StaticVectors, text: Chars) -> _Verdict:
    features = sealed.contents
    query = read_query(text, features, model)
    signals, matches = match_directly(features, query)
    direct = judge(networks().direct, signals, features.units)
    follow_links(features, query, matches, direct, signals)
    linked = judge(networks().linked, signals, features.units)
    matched, related = bears_on_context(query)
    return _Verdict(direct, linked, signals, query.exact, matched, related)


@builder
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
