"""From the solver's additive costs to real ones.

Two units under one title pay for it once, and two neighbours need no marker between them. So RGM
runs on cautious costs, as if each unit stood alone, and what that leaves is filled at real costs.
"""

from typing import NamedTuple

import numpy as np

from submax.core.features.costs import Costs, Shown, cost_to_show, show
from submax.core.jit import Bools, Doubles, Ints, kernel, step
from submax.core.selection.heap import Heap, empty_heap, pop, push, rekey_top, top
from submax.core.selection.objective import Objective, State, add, gain, state_of
from submax.core.selection.problem import Problem
from submax.core.selection.solvers import solve
from submax.options import Solver

PATIENCE = 50_000
"""Evaluations after which the lazy solver stops telling near-ties apart. 100,000 tokens take a third."""
_CLOSE = 0.1
"""Filling takes a unit whose density is within this share of the highest bound."""
_MOST_MISFITS = 100
"""Once this many units in a row do not fit, the budget is full."""


class Task(NamedTuple):
    objective: Objective
    costs: Costs
    candidates: Bools
    required: Ints  # kept whatever they cost
    pins: Ints  # kept if they fit
    best: int  # the most relevant candidate


class Packing(NamedTuple):
    order: Ints  # the pieces kept for their own sake, in the order chosen
    shown: Bools  # those, and all that they need
    tokens: int  # an estimate


def plan(task: Task, budget: int, solver: Solver) -> Ints:
    """The pins that fit, and what RGM adds to them."""
    pinned, cautious, room = _after_pins(task, budget)
    units = solve(Problem(task.objective, cautious, room, pinned), solver, patience=PATIENCE).units
    return np.concatenate((pinned[len(task.required) :], units)) if len(task.pins) else units


@kernel
def _after_pins(task: Task, budget: int) -> tuple[Ints, Doubles, float]:
    pinned = take(task, task.pins, budget)
    return pinned.order, cautious_costs(task, pinned), float(budget - pinned.tokens)


@kernel
def take(task: Task, wanted: Ints, allowance: int) -> Packing:
    """The required pieces, then each of `wanted` that still fits."""
    n = len(task.candidates)
    shown, order = Shown(np.zeros(n, np.bool_), np.empty(n, np.int32)), np.empty(n, np.int32)
    count, tokens = _take(task.costs, shown, task.required, wanted, allowance, order)
    return Packing(order[:count], shown.mask, tokens)


@step
def _take(
    costs: Costs, shown: Shown, required: Ints, wanted: Ints, allowance: int, order: Ints
) -> tuple[int, int]:
    count, tokens = 0, costs.markers[0]
    for k in range(-len(required), len(wanted)):
        piece = required[k] if k < 0 else wanted[k]
        if k < 0 or tokens + cost_to_show(costs, shown, piece) <= allowance:
            tokens += show(costs, shown, piece)[0]
            order[count] = piece
            count += 1
    return count, tokens


@kernel
def cautious_costs(task: Task, pinned: Packing) -> Doubles:
    """What each candidate would cost as the only addition to `pinned`."""
    n = len(task.candidates)
    cautious = np.empty(n, np.float64)
    _cost_alone(task.costs, task.candidates, Shown(pinned.shown, np.empty(n, np.int32)), cautious)
    return cautious


@step
def _cost_alone(costs: Costs, candidates: Bools, shown: Shown, cautious: Doubles) -> None:
    for piece in range(len(cautious)):
        wanted = candidates[piece] and not shown.mask[piece]
        cautious[piece] = max(cost_to_show(costs, shown, piece), 1) if wanted else np.inf


@kernel
def pack(task: Task, wanted: Ints, allowance: int) -> Packing:
    """As `take`, and then spend what is left on the densest units that are worth their price."""
    n, taken = len(task.candidates), take(task, wanted, allowance)
    shown, order = Shown(taken.shown, np.empty(n, np.int32)), np.empty(n, np.int32)
    for k in range(len(taken.order)):
        order[k] = taken.order[k]
    state = state_of(task.objective, taken.order)
    count, room = _fill(task, state, shown, empty_heap(n), allowance - taken.tokens, order, len(taken.order))
    return Packing(order[:count], shown.mask, allowance - room)


@step
def _density(task: Task, state: State, piece: int, cost: int) -> float:
    return float(gain(task.objective, state, piece) - task.objective.prices[piece]) / max(cost, 1)


@step
def _fill(
    task: Task, state: State, shown: Shown, heap: Heap, room: int, order: Ints, count: int
) -> tuple[int, int]:
    """Add to the `count` pieces in `order`. Returns their new number, and the room that is left."""
    for piece in range(len(order)):
        if task.candidates[piece] and not shown.mask[piece]:
            cost = cost_to_show(task.costs, shown, piece)
            if cost <= room:
                push(heap, _density(task, state, piece, cost), piece)
    misfits = 0
    while heap.size[0] and heap.keys[0] > 0 and misfits < _MOST_MISFITS:
        piece = top(heap)
        cost = cost_to_show(task.costs, shown, piece)
        if shown.mask[piece] or cost > room:
            pop(heap)
            misfits += cost > room
            continue
        fresh = _density(task, state, piece, cost)
        if fresh < (1 - _CLOSE) * heap.keys[0]:
            rekey_top(heap, fresh)
            continue
        pop(heap)
        add(task.objective, state, piece)
        room -= show(task.costs, shown, piece)[0]
        order[count] = piece
        count, misfits = count + 1, 0
    return count, room
