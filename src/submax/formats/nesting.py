"""Statements into units: a small block stays whole, and a large one opens under its first line."""

from typing import NamedTuple

import numpy as np

from submax.core.jit import Bools, Chars, IntRows, Ints, kernel, step
from submax.core.units.outline import Sketch, new_blocks
from submax.core.units.pieces import Gap, Pieces, Role

LONGEST_BLOCK = 600
"""The most characters of a function, loop or other block that stay one unit."""
LONGEST_CHAIN = 12
"""The most clauses of one `if`, `match` or `try` in Python that are always shown together."""
_WHOLE, _LABEL = Role.WHOLE.value, Role.LABEL.value


class Statements(NamedTuple):
    """Runs of whole lines. A statement holds the deeper ones that follow it."""

    starts: Ints
    ends: Ints
    depths: Ints
    clauses: Bools  # whether it is shown together with the statement above, as `else:` and `}` are


class _Reach(NamedTuple):
    bodies: Ints  # by statement: the first one past its body
    chains: Ints  # by statement: the first one past its last clause's body
    limits: Ints  # by block: the first statement past its body
    links: Ints  # by block: the one that it is a clause of, or -1


def block_size(characters: int) -> int:
    """Blocks are smaller in a short text, so that there is something to choose from."""
    return min(LONGEST_BLOCK, characters // 10)


def nest(statements: Statements, gap: Gap) -> Sketch:
    blocks = new_blocks(statements.starts, statements.ends, gap)
    reach = _Reach(*np.empty((4, len(blocks)), np.int32))
    count = _nest(statements, block_size(int(statements.ends[-1])), reach, blocks)
    links = reach.links[:count]
    return Sketch(blocks[:count], _ties(links, _long_chains(links) if gap is Gap.PYTHON else []))


def _ties(links: Ints, long_chains: list[Ints]) -> IntRows:
    """The clauses of a statement are shown together. In a long chain, each needs only those at its ends."""
    needs = []
    for chain in long_chains:
        loose = chain[2:]  # a `match` is never without its first case
        links[loose] = -1
        needs += [np.stack((loose, np.full_like(loose, chain[0])), axis=1), chain[None, [0, -1]]]
    clauses = (links >= 0).nonzero()[0].astype(np.int32)
    ties = np.stack((clauses, links[clauses]), axis=1)
    return np.concatenate((ties, ties[:, ::-1], *needs))


def _long_chains(links: Ints) -> list[Ints]:
    """The blocks of each statement that has over `LONGEST_CHAIN` of them, in order."""
    if np.count_nonzero(links >= 0) < LONGEST_CHAIN:
        return []
    heads = np.where(links < 0, np.arange(len(links)), links)
    while (links[heads] >= 0).any():
        heads = heads[heads]
    members = (np.bincount(heads)[heads] > LONGEST_CHAIN).nonzero()[0].astype(np.int32)
    members = members[heads[members].argsort(kind="stable")]
    return np.split(members, (links[members] < 0).nonzero()[0])[1:]


def keywords(words: str) -> tuple[int, ...]:
    """What `keyword` returns for each of some words of up to seven letters."""
    return tuple(int.from_bytes(word.encode()) for word in words.split())


@step
def keyword(chars: Chars, at: int) -> int:
    """The short ASCII name at `at`, as a number; or 0."""
    packed = 0
    for char in chars[at : at + 8]:
        if char > 127:
            return 0
        if not (97 <= char | 32 <= 122 or 48 <= char <= 57 or char == 95):  # a letter, digit or underscore
            break
        packed = packed << 8 | char
    return packed


@step
def _measure(statements: Statements, reach: _Reach) -> None:
    depths = statements.depths
    for first in range(len(depths) - 1, -1, -1):
        after = first + 1
        while after < len(depths) and depths[after] > depths[first]:
            after = reach.bodies[after]
        goes_on = after < len(depths) and statements.clauses[after] and depths[after] == depths[first]
        reach.bodies[first], reach.chains[first] = after, reach.chains[after] if goes_on else after


@kernel
def _nest(statements: Statements, longest: int, reach: _Reach, blocks: Pieces) -> int:
    _measure(statements, reach)
    count, at, parent, joinable = 0, 0, -1, False
    while at < len(statements.starts):
        above = count - 1
        while parent >= 0 and reach.limits[parent] <= at:
            above, parent = parent, blocks[parent].parent
        start, clause, stop = statements.starts[at], statements.clauses[at], reach.chains[at]
        whole = not clause and (stop == at + 1 or statements.ends[stop - 1] - start <= longest)
        stop = stop if whole else at + 1
        end = statements.ends[stop - 1]
        if whole and joinable and above == count - 1 and _adjoins(blocks, above, start, end, longest // 3):
            blocks[above].end = end
        else:
            block, opens = blocks[count], not whole and reach.bodies[at] > stop
            block.start, block.end, block.parent, block.role = start, end, parent, _LABEL if opens else _WHOLE
            block.opens = parent < 0 or not (clause or (whole and joinable))
            reach.limits[count], reach.links[count] = reach.bodies[at], above if clause else -1
            parent, count = count if opens else parent, count + 1
        at, joinable = stop, whole
    return count


@step
def _adjoins(blocks: Pieces, above: int, start: int, end: int, longest: int) -> bool:
    """Short statements with no blank line between them make one unit, which saves markers."""
    return bool(start - blocks[above].end <= 1 and end - blocks[above].start <= longest)
