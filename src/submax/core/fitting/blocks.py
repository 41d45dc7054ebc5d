"""Blocks that a query asks for are kept whole: a procedure, or a list, table or section that it names.

Relevance judges one unit at a time, and step 3 of a procedure seldom has a word of the question. So its
units are pinned. If they cannot all fit, each cut says how many steps or items it took, and the result warns.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from submax.core.fitting.corrections import find_corrections
from submax.core.fitting.drafts import NO_PIECES, Drafter
from submax.core.fitting.stretches import Claim, Finder, Stretch
from submax.core.jit import Ints
from submax.core.selection.packing import take
from submax.core.units.pieces import Gap, is_unit

_SHARES = {Claim.GUESSED: 0.5, Claim.NAMED: 1.0, Claim.ASKED: 1.0}
"""How much of the budget a block may take."""
_OVERSIZE = 4
"""A list or section of more than this many budgets is not short, and relevance alone decides."""

_STANDS_OUT = 3
"""How many times as relevant as most of its block a unit must be to get the budget out of turn."""
_MOST_QUERIES = 8  # several queries come as the lines of one


class Block(NamedTuple):
    units: Ints  # in the order in which they get the budget
    warning: str | None  # for a result that lacks any of them


def with_blocks(drafter: Drafter, query: str, budget: int) -> tuple[Drafter, list[Block]]:
    """The drafter with pins for what `query` asks to see whole, and for what corrects its answer."""
    if not any("\n" in document.text for document in drafter.source.documents):
        return drafter, []  # a block takes lines
    task, blocks = drafter.task, []
    if gist := find_corrections(drafter):
        units = np.array([task.best, *gist], np.int32)
        blocks.append(Block(units, "a correction in the thread did not fit the budget"))
    finder, queries = Finder(drafter), query.lower().splitlines()[:_MOST_QUERIES]
    for stretch in dict.fromkeys(_choose(drafter, finder.stretches(asked), budget) for asked in queries):
        if stretch:
            blocks.append(_block(drafter, stretch))
            drafter = _counting(drafter, stretch)
    if blocks:
        wanted = np.concatenate([task.required, task.pins, *(block.units for block in blocks)]).tolist()
        pins = np.array(list(dict.fromkeys(wanted))[len(task.required) :], np.int32)
        drafter = drafter._replace(task=task._replace(pins=pins))
    return drafter, blocks


def _choose(drafter: Drafter, stretches: Iterable[Stretch], budget: int) -> Stretch | None:
    """The first stretch that fits. One that was asked for and does not gives way only to a list inside it."""
    oversize = None
    for stretch in stretches:
        if oversize and not (oversize.first <= stretch.first < oversize.last and stretch.openings):
            continue
        units = _units(drafter, stretch)
        tokens = take(drafter.task._replace(required=units), NO_PIECES, 0).tokens
        if len(units) and tokens <= budget * _SHARES[stretch.claim]:
            return stretch
        if stretch.claim == Claim.ASKED and (stretch.is_procedure or tokens <= _OVERSIZE * budget):
            oversize = stretch
    return oversize


def _units(drafter: Drafter, stretch: Stretch) -> Ints:
    units = np.flatnonzero(is_unit(drafter.layout.pieces[stretch.first : stretch.last])) + stretch.first
    return units.astype(np.int32)


def _block(drafter: Drafter, stretch: Stretch) -> Block:
    """A unit that stands out comes first, then each step's or item's opening, and then the details."""
    task, units = drafter.task, _units(drafter, stretch)
    if stretch.claim != Claim.ASKED:
        return Block(units, None)
    relevance = task.objective.relevance[units]
    by_relevance = np.zeros(len(units)) if stretch.is_procedure else -relevance
    ordinary = (units != task.best) | (relevance <= _STANDS_OUT * np.median(relevance))
    order = np.lexsort((by_relevance, ~np.isin(units, stretch.openings), ordinary))
    what = "procedure" if stretch.is_procedure else "list, table or section"
    return Block(units[order], f"part of the {what} that the query asks for did not fit the budget")


def _counting(drafter: Drafter, stretch: Stretch) -> Drafter:
    if stretch.claim != Claim.ASKED or not stretch.openings:
        return drafter
    pieces = drafter.layout.pieces.copy()
    pieces["gap"][list(stretch.openings)] = Gap.STEPS if stretch.is_procedure else Gap.ENTRIES
    return drafter._replace(layout=drafter.layout._replace(pieces=pieces))
