"""What it costs to show a piece: its tokens, the pieces that it needs, and the gaps that it leaves."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from submax.jit import Bools, Chars, Ints, index, step
from submax.ragged import Ragged, empty_ragged, row
from submax.units.pieces import Layout


class Costs(NamedTuple):
    tokens: Ints
    markers: Ints  # the tokens of the marker for a gap that starts at this piece
    parents: Ints
    ties: Ragged  # by piece: what it needs besides its parent


class Shown(NamedTuple):
    """A set of pieces that holds all that its members need."""

    mask: Bools
    added: Ints  # the pieces that the latest `show` added


def piece_texts(text: str, chars: Chars, layout: Layout) -> list[str]:
    """Each piece with its white space, where a tokenizer would put it: a space before, and the rest after."""
    starts = layout.pieces["start"].astype(np.intp)
    edges = starts - (chars.take(starts - 1, mode="clip") == ord(" "))
    edges[:1] = 0
    return [text[start:end] for start, end in pairwise([*edges.tolist(), len(text)])]


def costs_of(layout: Layout, tokens: list[int], markers: Ints) -> Costs:
    """`tokens` counts the `piece_texts`, and `markers` is by `Gap`."""
    pieces, ties = layout.pieces, empty_ragged(len(layout.pieces), 0)
    if len(layout.ties):
        owners, needed = layout.ties[layout.ties[:, 0].argsort(kind="stable")].T
        ties = Ragged(owners.searchsorted(np.arange(len(pieces) + 1)).astype(np.int32), needed.copy())
    return Costs(np.array(tokens, np.int32), markers[pieces["gap"]], pieces["parent"].copy(), ties)


def nothing_shown(costs: Costs) -> Shown:
    return Shown(np.zeros(len(costs.tokens), np.bool_), np.empty(len(costs.tokens), np.int32))


@step
def _reveal(costs: Costs, shown: Shown, piece: int, count: int) -> tuple[int, int]:
    if piece < 0 or shown.mask[piece]:
        return 0, count
    shown.mask[piece], shown.added[count] = True, piece
    cost = index(costs.tokens[piece])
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
        piece = index(shown.added[done])
        cost, count = _reveal(costs, shown, index(costs.parents[piece]), count)
        total += cost
        for needed in row(costs.ties, piece):
            cost, count = _reveal(costs, shown, index(needed), count)
            total += cost
        done += 1
    return total, count


@step
def cost_to_show(costs: Costs, shown: Shown, piece: int) -> int:
    total, count = show(costs, shown, piece)
    for added in shown.added[:count]:
        shown.mask[added] = False
    return total
