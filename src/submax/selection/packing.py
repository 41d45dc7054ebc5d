"""From the solver's additive costs to real ones.

Two units under one title pay for it once, and two neighbours need no marker between them. So RGM
runs on cautious costs, as if each unit stood alone, and what that leaves is filled at real costs.
"""

from typing import NamedTuple

import numpy as np

from submax.features.costs import Costs, Shown, cost_to_show, nothing_shown, show
from submax.jit import Bools, Doubles, Ints, index, kernel, step
from submax.options import Solver
from submax.selection.heap import Heap, empty_heap, pop, push, rekey_top, top
from submax.selection.objective import Objective, State, add, gain, state_of
from submax.selection.problem import Problem
from submax.selection.solvers import solve

PATIENCE = 50_000
"""Evaluations after which the lazy solver stops telling near-ties apart. 100,000 tokens take about half."""
_CLOSE = 0.1
"""Filling takes a unit whose density is within this share of the highest bound."""
_MOST_MISFITS = 100
"""Once this many units in a row do not fit, the budget is full."""


class Task(NamedTuple):
    objective: Objective
    costs: Costs
    candidates: Bools
    required: Ints  # kept whatever they cost


class Packing(NamedTuple):
    order: Ints  # the pieces kept for their own sake, in the order chosen
    shown: Bools  # those, and all that they need
    tokens: int  # an estimate


def take(task: Task, wanted: Ints, allowance: int) -> Packing:
    """The required pieces, then each of `wanted` that still fits."""
    shown, order = nothing_shown(task.costs), np.empty(len(task.candidates), np.int32)
    count, tokens = _take(
        task.costs, shown, np.concatenate((task.required, wanted)), len(task.required), allowance, order
    )
    return Packing(order[:count], shown.mask, tokens)


@kernel
def _take(
    costs: Costs, shown: Shown, wanted: Ints, required: int, allowance: int, order: Ints
) -> tuple[int, int]:
    count, tokens = 0, index(costs.markers[0])
    for k in range(len(wanted)):
        piece = index(wanted[k])
        if k < required or tokens + cost_to_show(costs, shown, piece) <= allowance:
            tokens += show(costs, shown, piece)[0]
            order[count] = piece
            count += 1
    return count, tokens


def plan(task: Task, pinned: Packing, allowance: int, solver: Solver) -> Ints:
    """What RGM adds to the pinned pieces."""
    problem = Problem(
        task.objective, cautious_costs(task, pinned), float(allowance - pinned.tokens), pinned.order
    )
    return solve(problem, solver, patience=PATIENCE).units


def cautious_costs(task: Task, pinned: Packing) -> Doubles:
    """What each candidate would cost as the only addition to `pinned`."""
    cautious = np.full(len(task.candidates), np.inf)
    _cost_alone(task, Shown(pinned.shown, np.empty(len(cautious), np.int32)), cautious)
    return cautious


@kernel
def _cost_alone(task: Task, shown: Shown, cautious: Doubles) -> None:
    for piece in range(len(cautious)):
        if task.candidates[piece] and not shown.mask[piece]:
            cautious[piece] = max(cost_to_show(task.costs, shown, piece), 1)


def fill(task: Task, packing: Packing, allowance: int) -> Packing:
    """Spend what `packing` leaves on the densest units that are worth their price."""
    n = len(task.candidates)
    shown, added = Shown(packing.shown.copy(), np.empty(n, np.int32)), np.empty(n, np.int32)
    state = state_of(task.objective, packing.order)
    count, room = _fill(task, state, shown, empty_heap(n), allowance - packing.tokens, added)
    return Packing(np.concatenate((packing.order, added[:count])), shown.mask, allowance - room)


@step
def _density(task: Task, state: State, piece: int, cost: int) -> float:
    return float(gain(task.objective, state, piece) - task.objective.prices[piece]) / max(cost, 1)


@kernel
def _fill(task: Task, state: State, shown: Shown, heap: Heap, room: int, added: Ints) -> tuple[int, int]:
    for piece in range(len(added)):
        if task.candidates[piece] and not shown.mask[piece]:
            cost = cost_to_show(task.costs, shown, piece)
            if cost <= room:
                push(heap, _density(task, state, piece, cost), piece)
    count = misfits = 0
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
        added[count] = piece
        count, misfits = count + 1, 0
    return count, room
