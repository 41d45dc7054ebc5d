"""The rest of the greedy path, for inputs with so many near-ties that a heap would take quadratic time."""

from submax.core.jit import Doubles, Ints, step
from submax.core.selection.heap import Heap
from submax.core.selection.objective import State, gain
from submax.core.selection.path import Path, append
from submax.core.selection.problem import Problem, density

TIE = 0.05
"""A density this close to the highest bound counts as the highest."""
_STRETCHES, _STRIDE = 610, 377  # with no common factor, so that each stretch gets one turn


@step
def extend_in_bands(
    problem: Problem, state: State, heap: Heap, path: Path, room: float, length: int
) -> tuple[int, int]:
    """Each sweep takes every unit whose density is within `TIE` of the highest bound.

    It takes over the arrays of `heap`. Returns the path's length and the number of evaluations.
    """
    bounds, band, ceiling, evaluations = heap.keys, heap.units, heap.keys[0], 0
    for unit in range(len(bounds)):
        bounds[unit] = 0 if state.chosen[unit] else density(problem, unit, path.gains[unit])
    while ceiling > 0:
        floor = (1 - TIE) * ceiling
        size, following = _find_band(bounds, floor, band)
        for k in range(size):
            unit = band[k]
            bounds[unit] = 0
            if problem.costs[unit] <= room:
                path.gains[unit], path.refreshed_at[unit] = gain(problem.objective, state, unit), length
                fresh, evaluations = density(problem, unit, path.gains[unit]), evaluations + 1
                if fresh >= floor:
                    room -= append(problem, state, path, length, unit, ceiling)
                    length += 1
                else:
                    bounds[unit], following = fresh, max(following, fresh)
        ceiling = following
    return length, evaluations


@step
def _find_band(bounds: Doubles, floor: float, band: Ints) -> tuple[int, float]:
    """List the units from `floor` up. Returns their number, and the highest bound of the rest.

    They come in shuffled stretches, or the band that exhausts the budget would favour the start of the text.
    """
    size, following, width = 0, 0.0, len(bounds) // _STRETCHES + 1
    for turn in range(_STRETCHES):
        first = turn * _STRIDE % _STRETCHES * width
        for unit in range(first, min(first + width, len(bounds))):
            band[size] = unit
            size += bounds[unit] >= floor
            following = max(following, 0.0 if bounds[unit] >= floor else bounds[unit])
    return size, following
