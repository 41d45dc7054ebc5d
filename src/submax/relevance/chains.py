"""Further hops: relevance flows on through names and codes that only a few units have."""

import numpy as np

from submax.features.extract import Features
from submax.features.terms import NAME, Terms
from submax.jit import Doubles, Ints, index, kernel
from submax.ragged import row
from submax.relevance.query import Query
from submax.text.lexicon import DATE, QUANTITY

MOST_HOLDERS = 4
"""A term that more pieces have is a topic, not a link."""
SEED = 0.2
"""A chain starts at each unit that has this share of the best unit's chance ..."""
FIRST_HOP, NEXT_HOP = 0.02, 0.7
"""... and passes on these shares of it."""
_FAINTEST = 1e-4


def follow_chains(features: Features, query: Query, chances: Doubles) -> Doubles:
    """Each piece's chance, or what the strongest chain brings it if that is more."""
    flow: Doubles = chances * (chances >= SEED * chances.max()) * (FIRST_HOP / NEXT_HOP)
    holders = np.full((len(query.exact), MOST_HOLDERS), -1, np.int32)
    _flow(features.terms, query, flow, holders, np.empty(4 * len(flow), np.int32), _FAINTEST * chances.max())
    return np.maximum(chances, flow, out=flow)


@kernel
def _flow(terms: Terms, query: Query, flow: Doubles, holders: Ints, queue: Ints, faintest: float) -> None:
    size = done = 0
    for piece in range(len(flow)):
        if flow[piece]:
            queue[size] = piece
            size += 1
        for term in row(terms.bags, piece):
            if (
                1 < terms.counts[term] <= MOST_HOLDERS
                and terms.traits[term] & (NAME | QUANTITY)
                and not terms.traits[term] & DATE
            ):
                free = 0
                while holders[term, free] >= 0:
                    free += 1
                holders[term, free] = piece
    while done < size:
        piece = index(queue[done])
        for term in row(terms.bags, piece):
            for other in holders[term]:
                if other < 0 or query.exact[term]:
                    break
                passed = flow[piece] * NEXT_HOP / (terms.counts[term] - 1)
                if passed > max(flow[other], faintest) and size < len(queue):
                    flow[other], queue[size] = passed, other
                    size += 1
        done += 1
