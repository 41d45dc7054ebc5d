"""Each piece's relevance: a chance that it matters, so that sums of them mean something."""

import numpy as np

from submax.features.extract import Features
from submax.jit import Doubles, Floats
from submax.relevance.central import describe_centrality
from submax.relevance.chains import follow_chains
from submax.relevance.direct import match_directly
from submax.relevance.links import follow_links
from submax.relevance.networks import judge, networks
from submax.relevance.opinions import NO_JUDGES, Judges, opinions
from submax.relevance.query import read_query
from submax.relevance.signals import Signals
from submax.units.pieces import Role

DIRECT_SHARE = 0.1
"""The share of relevance that ignores links, in case the question has only one hop."""
ANTECEDENT_SHARE = 0.3


def score(features: Features, text: str, judges: Judges) -> tuple[Doubles, bool]:
    """Each piece's relevance, and whether anything in the context bears on the query."""
    if not text:
        return _centrality(features), False
    query = read_query(text, features)
    if not query.near.any() and not query.affinity.any() and judges == NO_JUDGES:
        return _centrality(features), False

    signals, matches = match_directly(features, query)
    direct = judge(networks()["direct"], signals, features.units)
    follow_links(features, query, matches, direct, signals)
    linked = judge(networks()["linked"], signals, features.units)
    shifts = features.pieces["boost"]
    if judges != NO_JUDGES:
        agreement = float(np.minimum(_softmax(direct), _softmax(linked)).sum())
        shifts = shifts + opinions(features, judges, text, direct, linked, agreement)
    chances = DIRECT_SHARE * _softmax(direct + shifts) + (1 - DIRECT_SHARE) * _softmax(linked + shifts)
    return _with_antecedents(features, signals, follow_chains(features, query, chances)), bool(
        query.near.any()
    )


def _centrality(features: Features) -> Doubles:
    """Prose earns its length times its centrality. Among rows and lines, the unusual ones are the news."""
    pieces, signals = features.pieces, describe_centrality(features)
    logits = judge(networks()["central"], signals, features.units)
    prose = pieces["role"] == Role.SENTENCE.value
    typical = logits[prose].mean() if prose.any() else 0
    logits = np.where(
        pieces["role"] == Role.WHOLE.value, typical + 2 * signals["unique"] - signals["frequent"] / 2, logits
    )
    lengths: Doubles = np.diff(features.words.tokens.offsets) + 0.1
    return _with_antecedents(features, signals, _softmax(logits + pieces["boost"]) * lengths)


def _with_antecedents(features: Features, signals: Signals, chances: Doubles) -> Doubles:
    """No submodular function can reward a pair, so "He left." shares with the sentence that says who."""
    shared = ANTECEDENT_SHARE * chances[1:] * (signals["anaphor"][1:] * features.units[:-1])
    np.maximum(chances[:-1], shared, out=chances[:-1])
    return chances


def _softmax(logits: Floats) -> Doubles:
    powers: Doubles = np.exp(logits - logits.max(), dtype=np.float64)
    return powers / float(powers.sum())
