"""Further hops: relevance flows on through names and ids that only a few units have."""

import numpy as np

from submax.features.extract import Features
from submax.features.terms import CODE, NAME, Terms
from submax.jit import Doubles, Ints, index, kernel
from submax.ragged import row
from submax.relevance.query import Query

MOST_HOLDERS = 4
"""A term that more pieces have is a topic, not a link."""
SEED = 0.2
"""A chain starts at each unit that has this share of the best unit's chance, or an id from the query."""
THROUGH_CODE, THROUGH_NAME = 0.8, 0.1
"""What a link between two units passes on. Two units seldom share an id by accident."""
ASKED_CODE = 0.3
"""The least chance that the units with an id from the query share."""
_FAINTEST = 1e-3


def follow_chains(features: Features, query: Query, chances: Doubles) -> Doubles:
    """Each piece's chance, or what the strongest chain brings it if that is more."""
    flow = np.zeros(len(chances))
    holders = np.full((len(query.exact), MOST_HOLDERS), -1, np.int32)
    _flow(features.terms, query, chances, chances.max(), flow, holders, np.empty(4 * len(flow), np.int32))
    return np.maximum(chances, flow * features.units, out=flow)


@kernel
def _flow(
    terms: Terms, query: Query, chances: Doubles, best: float, flow: Doubles, holders: Ints, queue: Ints
) -> None:
    size = done = 0
    for piece in range(len(flow)):
        flow[piece] = chances[piece] * (chances[piece] >= SEED * best)
        for term in row(terms.bags, piece):
            if terms.traits[term] & (NAME | CODE) and terms.counts[term] <= MOST_HOLDERS:
                if query.exact[term]:
                    asked = ASKED_CODE * (terms.traits[term] & CODE != 0) / terms.counts[term]
                    flow[piece] = max(flow[piece], asked)
                else:
                    free = 0
                    while holders[term, free] >= 0:
                        free += 1
                    holders[term, free] = piece
        if flow[piece]:
            queue[size] = piece
            size += 1
    while done < size:
        piece = index(queue[done])
        for term in row(terms.bags, piece):
            share = THROUGH_CODE if terms.traits[term] & CODE else THROUGH_NAME
            passed = flow[piece] * share / max(terms.counts[term] - 1, 1)
            for other in holders[term]:
                if other >= 0 and passed > max(flow[other], _FAINTEST * best) and size < len(queue):
                    flow[other], queue[size] = passed, other
                    size += 1
        done += 1
