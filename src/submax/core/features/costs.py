"""What it costs to show a piece: its tokens, the pieces that it needs, and the gaps that it leaves."""

from typing import NamedTuple

import numpy as np

from submax.core.jit import Bools, IntRows, Ints, kernel, step
from submax.core.ragged import Ragged, empty_ragged, row
from submax.core.units.pieces import Pieces


class Costs(NamedTuple):
    tokens: Ints
    markers: Ints  # the tokens of the marker for a gap that starts at this piece
    parents: Ints
    ties: Ragged  # by piece: what it needs besides its parent


class Shown(NamedTuple):
    """A set of pieces that holds all that its members need."""

    mask: Bools
    added: Ints  # the pieces that the latest `show` added


@kernel
def costs_of(pieces: Pieces, ties: IntRows, tokens: Ints, markers: Ints) -> Costs:
    """`tokens` is by piece, and `markers` by `Gap`."""
    n = len(pieces)
    costs = Costs(tokens, np.empty(n, np.int32), np.empty(n, np.int32), empty_ragged(n, len(ties)))
    offsets = costs.ties.offsets
    for tie in range(len(ties)):
        offsets[ties[tie, 0]] += 1
    for piece in range(n):
        costs.markers[piece], costs.parents[piece] = markers[pieces[piece].gap], pieces[piece].parent
        offsets[piece + 1] += offsets[piece]
    for tie in range(len(ties) - 1, -1, -1):  # each offset goes from the end of its row to the start
        offsets[ties[tie, 0]] -= 1
        costs.ties.items[offsets[ties[tie, 0]]] = ties[tie, 1]
    return costs


@step
def _reveal(costs: Costs, shown: Shown, piece: int, count: int) -> tuple[int, int]:
    if piece < 0 or shown.mask[piece]:
        return 0, count
    shown.mask[piece], shown.added[count] = True, piece
    cost = costs.tokens[piece]
    if piece == 0 or shown.mask[piece - 1]:  # a gap no longer starts here ...
        cost -= costs.markers[piece]
    if piece + 1 < len(shown.mask) and not shown.mask[piece + 1]:  # ... and one starts after
        cost += costs.markers[piece + 1]
    return cost, count + 1


@step
def show(costs: Costs, shown: Shown, piece: int) -> tuple[int, int]:
    """Show a piece and all that it needs. Returns the tokens and the number of pieces that this adds."""
    total, count = _reveal(costs, shown, piece, 0)
    done = 0
    while done < count:
        piece = shown.added[done]
        cost, count = _reveal(costs, shown, costs.parents[piece], count)
        total += cost
        for needed in row(costs.ties, piece):
            cost, count = _reveal(costs, shown, needed, count)
            total += cost
        done += 1
    return total, count


@step
def cost_to_show(costs: Costs, shown: Shown, piece: int) -> int:
    total, count = show(costs, shown, piece)
    for added in shown.added[:count]:
        shown.mask[added] = False
    return total
