"""Further hops: relevance flows on through ids that only a few units have."""

import numpy as np

from submax.core.features.terms import CODE, Terms
from submax.core.jit import Bools, Doubles, IntRows, Ints, Masks, builder, step
from submax.core.ragged import row

MOST_HOLDERS = 4
"""A term that more pieces have is a topic, not a link."""
SEED = 0.2
"""A chain starts at each unit that has this share of the best unit's chance, or an id from the query."""
PASSED_ON = 0.8
"""What a link between two units passes on. Two units seldom share an id by accident."""
ASKED_ID = 0.3
"""The least chance that the units with an id from the query share."""
_FAINTEST = 1e-3


@step
def is_rare_id(terms: Terms, term: int) -> bool:
    return bool((terms.traits[term] & CODE != 0) & (terms.counts[term] <= MOST_HOLDERS))


@builder
def follow_chains(terms: Terms, units: Bools, exact: Masks, chances: Doubles) -> None:
    """Raise each unit's chance to what the strongest chain brings it. `exact` marks the query's terms."""
    flow, queue = np.empty(len(chances), np.float64), np.empty(4 * len(chances), np.int32)
    holders = np.zeros((len(exact), MOST_HOLDERS), np.int32)  # pieces, plus 1
    best = 0.0
    for chance in chances:
        best = max(best, chance)
    for piece in range(len(chances)):
        flow[piece] = chances[piece] * (chances[piece] >= SEED * best)
    _spread(terms, holders, _FAINTEST * best, flow, queue, _seed(terms, exact, holders, flow, queue))
    waiting = 0.0  # what reaches a label goes to the first unit below it, which brings the label along
    for piece in range(len(chances)):
        waiting = max(waiting, flow[piece])
        if units[piece]:
            chances[piece], waiting = max(chances[piece], waiting), 0.0


@step
def _seed(terms: Terms, exact: Masks, holders: IntRows, flow: Doubles, queue: Ints) -> int:
    """Note the holders of each rare id, queue the pieces where a chain starts, and return their number."""
    size = 0
    for piece in range(len(flow)):
        for term in row(terms.bags, piece):
            if is_rare_id(terms, term):
                if exact[term]:
                    flow[piece] = max(flow[piece], ASKED_ID / terms.counts[term])
                else:
                    free = 0
                    while holders[term, free]:
                        free += 1
                    holders[term, free] = piece + 1
        if flow[piece]:
            queue[size] = piece
            size += 1
    return size


@step
def _spread(terms: Terms, holders: IntRows, faintest: float, flow: Doubles, queue: Ints, size: int) -> None:
    """A link in a chain has one id on each side. More are statistics or capitals, and pass on little."""
    done = 0
    while done < size:
        piece, ids = queue[done], 0
        bag = row(terms.bags, piece)
        for term in bag:
            ids += terms.traits[term] & CODE != 0
        for term in bag:
            passed = flow[piece] * PASSED_ON * (2 / max(ids, 2)) ** 2 / max(terms.counts[term] - 1, 1)
            for k in range(MOST_HOLDERS):
                other = holders[term, k] - 1
                if other >= 0 and passed > max(flow[other], faintest) and size < len(queue):
                    flow[other], queue[size] = passed, other
                    size += 1
        done += 1
