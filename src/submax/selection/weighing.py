"""The objective for a text, scaled so that its weights mean the same at any size."""

import math

import numpy as np

from submax.features.costs import Costs
from submax.features.extract import Features
from submax.jit import Doubles
from submax.options import Weights
from submax.selection.objective import Objective


def weigh(features: Features, costs: Costs, relevance: Doubles, weights: Weights) -> Objective:
    terms, (n, d) = features.terms, features.directions.shape
    return Objective(
        terms=terms.bags,
        term_weights=_share(np.log1p(terms.counts) * terms.rarity, weights.coverage),
        vectors=features.directions,
        # No n unit-length vectors have a log-determinant above d log(1 + n / d).
        diversity=weights.diversity / (d * math.log1p(n / d)),
        relevance=_share(relevance, weights.relevance),
        groups=features.repeats.groups,
        prices=_share(costs.tokens.astype(np.float64), weights.token_price),
    )


def _share(values: Doubles, total: float) -> Doubles:
    """`values`, scaled to add up to `total`."""
    return values * (total / (float(values.sum()) or 1.0))
