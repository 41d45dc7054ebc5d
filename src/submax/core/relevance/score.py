"""Each piece's relevance: a chance that it is needed, so that sums of them mean something."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from submax.core.features.extract import Features
from submax.core.jit import Doubles, FloatRows, Floats, Sealed, kernel
from submax.core.relevance import opinions
from submax.core.relevance.central import central_chances, describe_centrality
from submax.core.relevance.chains import follow_chains
from submax.core.relevance.chances import share_with_antecedents, softmax
from submax.core.relevance.direct import Matched, match_query
from submax.core.relevance.links import follow_links
from submax.core.relevance.networks import logits_of, network
from submax.core.relevance.opinions import SentenceModels
from submax.core.relevance.parts import parts_of
from submax.core.relevance.query import read_query
from submax.core.relevance.signals import Bearing, Direct, Opinion
from submax.core.relevance.synonyms import WordVectors, add_synonyms
from submax.core.text.alphabet import code_points

LEAST_BEARING = 0.2
"""Below this chance that anything in the context bears on the query, a result warns."""
_BY_ID = 0.9
"""The least such chance where the query has an id that the context has too, whatever its other words."""
_TRUST = 4
"""The weight of a model's own score, where the query's words tell nothing."""
_NO_SHAPES = np.empty((0, 0), np.float32)


class Scorer(NamedTuple):
    """All that scoring needs of a context."""

    features: Sealed[Features]
    shapes: FloatRows
    vectors: WordVectors | None
    models: SentenceModels | None


class Relevance(NamedTuple):
    chances: Doubles  # by piece; they add up to about 1
    matched: bool  # whether the context has a word of the query, or one near it
    bearing: float  # the chance that anything in the context bears on the query; 1 with no query


def score(scorer: Scorer, queries: Sequence[str]) -> Relevance:
    """Each query, and each part of one, has a fixed share. So text on one cannot crowd out another."""
    if not scorer.shapes.size:
        return Relevance(np.empty(0), matched=False, bearing=0.0)
    shares = [(part, share / len(queries)) for query in queries for part, share in parts_of(query).items()]
    scored = [(found, share) for part, share in shares if (found := _score_part(scorer, part))]
    if len(scored) == 1:
        return scored[0][0]
    if not scored:
        return Relevance(_centrality(scorer), matched=False, bearing=0.0 if queries else 1.0)
    chances = np.average([found.chances for found, _ in scored], 0, [share for _, share in scored])
    return Relevance(
        chances, any(found.matched for found, _ in scored), max(found.bearing for found, _ in scored)
    )


def match(scorer: Scorer, query: str) -> tuple[Sealed[Matched], FloatRows, FloatRows]:
    """As `match_query`, from the query's text."""
    asked = read_query(code_points(query), scorer.features, scorer.vectors is not None)
    if scorer.vectors is not None:
        add_synonyms(scorer.features, asked, scorer.vectors)
    return match_query(scorer.features, asked)


def _score_part(scorer: Scorer, query: str) -> Relevance | None:
    """None if there is no way to compare the query with the context."""
    features, shapes = scorer.features, scorer.shapes
    matches, signals, overall = match(scorer, query)
    matched = bool(overall[Bearing.NEARLY_FOUND, 0])
    if not (matched or overall[Bearing.BEST_COSINE, 0] or scorer.models):
        return None
    direct = logits_of(network("direct"), shapes, signals)
    follow_links(features, matches, direct, signals)
    logits = logits_of(network("linked"), shapes, signals)
    bearing = (1 + math.tanh(logits_of(network("bearing"), _NO_SHAPES, overall)[0] / 2)) / 2
    bearing = max(bearing, _BY_ID * float(overall[Bearing.RARE_ID, 0]))
    if scorer.vectors is not None and not matched:
        logits += np.float32(_TRUST) * signals[Direct.COSINE]
    if scorer.models:
        logits = _second_opinion(scorer, scorer.models, query, (direct, logits), 1 - bearing)
        bearing = bearing if scorer.models.encoder is None else 1.0  # an encoder needs no shared words
    return Relevance(_pass_on(features, matches, logits), matched, bearing)


def _second_opinion(
    scorer: Scorer, models: SentenceModels, query: str, earlier: tuple[Floats, Floats], doubt: float
) -> Floats:
    """`earlier` is the direct and the linked logits. The more `doubt` they leave, the more a model says."""
    features, (direct, logits) = scorer.features, earlier
    stretches, first_look = opinions.find_stretches(features), chances_of(features, direct)

    def weighed(scores: opinions.Scores | None, logits: Floats) -> Floats:
        if scores is None:
            return logits
        signals = opinions.describe_opinion(scores, stretches, first_look, chances_of(features, logits))
        unaided: Floats = np.float32(_TRUST * doubt) * signals[Opinion.UNIT_SCORE]
        return logits + logits_of(network("opinion"), _NO_SHAPES, signals) + unaided

    logits = weighed(opinions.by_encoder(models, query, stretches), logits)
    return weighed(opinions.by_shortlist(models, query, stretches, chances_of(features, logits)), logits)


def _centrality(scorer: Scorer) -> Doubles:
    signals = describe_centrality(scorer.features)
    chances = central_chances(scorer.features, signals, logits_of(network("central"), scorer.shapes, signals))
    chances /= chances.sum()
    return chances


@kernel
def chances_of(sealed: Sealed[Features], logits: Floats) -> Doubles:
    return softmax(logits, sealed.contents.units, sealed.contents.pieces)


@kernel
def _pass_on(sealed: Sealed[Features], asked: Sealed[Matched], logits: Floats) -> Doubles:
    """The chances, once they have flowed along chains and back to antecedents."""
    features = sealed.contents
    chances = softmax(logits, features.units, features.pieces)
    follow_chains(features.terms, features.units, asked.contents.exact, chances)
    share_with_antecedents(features.shapes, features.units, chances)
    return chances
