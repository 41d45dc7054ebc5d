"""Each piece's relevance: a chance that it matters, so that sums of them mean something."""

import numpy as np

from submax.features.extract import Features
from submax.jit import Doubles, Floats
from submax.relevance.central import describe_centrality
from submax.relevance.chains import follow_chains
from submax.relevance.direct import match_directly
from submax.relevance.links import follow_links
from submax.relevance.networks import judge, networks
from submax.relevance.opinions import Judges, encoder_opinion, shortlist_opinion
from submax.relevance.query import read_query
from submax.relevance.signals import Signals
from submax.units.pieces import Role

DIRECT_SHARE = 0.1
"""The share of relevance that ignores links, in case the question has only one hop."""
OPINION_SHARE = 0.4
"""The same, once a sentence model has corrected the direct match."""
ANTECEDENT_SHARE = 0.3


def score(features: Features, text: str, judges: Judges) -> tuple[Doubles, bool]:
    """Each piece's relevance, and whether anything in the context bears on the query."""
    if not text:
        return _centrality(features), False
    query, boosts = read_query(text, features), features.pieces["boost"]
    if not query.near.any() and not query.affinity.any() and judges == (None, None, None):
        return _centrality(features), False

    signals, matches = match_directly(features, query)
    direct, share = judge(networks()["direct"], signals, features.units), DIRECT_SHARE

    def linked() -> Doubles:
        follow_links(features, query, matches, direct, signals)
        logits = judge(networks()["linked"], signals, features.units)
        return share * _softmax(direct + boosts) + (1 - share) * _softmax(logits + boosts)

    if judges.encoder is not None and features.encodings is not None:
        direct, share = direct + encoder_opinion(features.encodings, judges.encoder, text), OPINION_SHARE
    if judges.reranker is not None or judges.rescorer is not None:
        direct, share = direct + shortlist_opinion(features, judges, text, linked()), OPINION_SHARE
    chances = _with_antecedents(features, signals, follow_chains(features, query, linked()))
    return chances, bool(query.near.any())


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
