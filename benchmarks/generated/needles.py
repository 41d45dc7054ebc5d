"""Needles in a haystack, after RULER (Hsieh et al. 2024), whose wording the needles and queries follow.

A row's `evidence` holds every needle that its answer needs, so the row counts only if all of them survive.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import count, cycle, islice
from random import Random
from string import ascii_uppercase
from typing import Any, NamedTuple
from uuid import UUID

import toktok

from benchmarks.generated.words import ADJECTIVES, NOUNS, filler

SIZES = (4_000, 8_000, 16_000, 32_000, 64_000, 128_000)
_NOISE = "The grass is green. The sky is blue. The sun is yellow. Here we go. There and back again."
_PARAGRAPH = 8


class Puzzle(NamedTuple):
    query: str
    answer: str
    needles: list[str]
    decoys: Sequence[str] = ()
    straw: Iterator[str] | None = None
    """What fills the context, one item a line, where that is not prose."""


def needle_rows(
    kinds: Sequence[str] | None = None,
    sizes: Sequence[int] = SIZES,
    repeats: int = 3,
    haystack: str | None = None,
    seed: int = 0,
) -> list[dict[str, Any]]:
    """`repeats` rows of each kind at each size in tokens, hidden in `haystack` or else in generated prose.

    A row's id is `kind/size/repeat`, and the row depends only on that, the haystack and the seed.
    """
    prose = re.split(r"(?<=[.!?]) ", " ".join(haystack.split())) if haystack else None
    return [
        _row(kind, size, repeat, prose, Random(f"{seed}/{kind}/{size}/{repeat}"))
        for repeat in range(repeats)
        for size in sizes
        for kind in kinds or KINDS
    ]


def _row(kind: str, size: int, repeat: int, prose: list[str] | None, random: Random) -> dict[str, Any]:
    puzzle = KINDS[kind](random, repeat)
    hidden = [*puzzle.needles, *puzzle.decoys]
    items = _take(puzzle.straw or _sentences(prose, random), size - _tokens(" ".join(hidden)))
    for group in (puzzle.decoys, puzzle.needles):  # a chain keeps its order, as an assignment must
        places = sorted((random.randint(0, len(items)) for _ in group), reverse=True)
        for place, item in zip(places, reversed(group), strict=True):
            items.insert(place, item)
    paragraphs = (" ".join(items[at : at + _PARAGRAPH]) for at in range(0, len(items), _PARAGRAPH))
    return {
        "id": f"{kind}/{size}/{repeat}",
        "query": puzzle.query,
        "documents": [{"title": None, "text": "\n".join(items) if puzzle.straw else "\n\n".join(paragraphs)}],
        "lang": "en",
        "answers": [puzzle.answer],
        "evidence": puzzle.needles,
    }


def _sentences(prose: list[str] | None, random: Random) -> Iterator[str]:
    if prose is None:
        return (filler(random) for _ in count())
    return islice(cycle(prose), random.randrange(len(prose)), None)


def _take(items: Iterator[str], tokens: int) -> list[str]:
    taken = []
    while tokens > 0:
        taken.append(next(items))
        tokens -= _tokens(taken[-1])
    return taken


def _tokens(text: str) -> int:
    return int(toktok.batch_count([text], "o200k_base", threads=1)[0])


def _key(random: Random) -> str:
    return f"{random.choice(ADJECTIVES)}-{random.choice(NOUNS)}"


def _number(random: Random) -> str:
    return str(random.randrange(10**6, 10**7))


def _uuid(random: Random) -> str:
    return str(UUID(int=random.getrandbits(128), version=4))


def _needle(what: str, key: str, value: str) -> str:
    return f"One of the special magic {what}s for {key} is: {value}."


def _lookup(what: str, key: str, value: str) -> Puzzle:
    query = f"What is the special magic {what} for {key} mentioned in the provided text?"
    return Puzzle(query, value, [_needle(what, key, value)])


def _other_needles(random: Random, key: str) -> Iterator[str]:
    """Needles under other keys, many of which share a word with `key`."""
    keys = (_key(random) for _ in count())
    return (_needle("number", other, _number(random)) for other in keys if other != key)


def _single(random: Random, repeat: int) -> Puzzle:
    """In turn: a number in prose, a UUID in prose, and a number in one repeated line."""
    if repeat % 3 == 1:
        return _lookup("uuid", _key(random), _uuid(random))
    puzzle = _lookup("number", _key(random), _number(random))
    return puzzle._replace(straw=cycle([_NOISE])) if repeat % 3 else puzzle


def _multi_key(random: Random, repeat: int) -> Puzzle:
    """In turn: 40 other needles in prose, nothing but other needles, and the same with UUIDs for keys."""
    if repeat % 3 == 2:
        others = (_needle("uuid", _uuid(random), _uuid(random)) for _ in count())
        return _lookup("uuid", _uuid(random), _uuid(random))._replace(straw=others)
    key = _key(random)
    puzzle, others = _lookup("number", key, _number(random)), _other_needles(random, key)
    return puzzle._replace(straw=others) if repeat % 3 else puzzle._replace(decoys=list(islice(others, 40)))


def _multi_value(random: Random, repeat: int) -> Puzzle:
    """Four values under one key; in two rows of three, among 20 needles under other keys."""
    key, values = _key(random), [_number(random) for _ in range(4)]
    return Puzzle(
        f"What are all the special magic numbers for {key} mentioned in the provided text?",
        ", ".join(values),
        [_needle("number", key, value) for value in values],
        list(islice(_other_needles(random, key), 20 if repeat % 3 else 0)),
    )


def _variables(random: Random, repeat: int) -> Puzzle:
    """One chain of assignments among five. In turn: 4 hops in a repeated line, 3 in prose, 6 in prose."""
    hops, stop = ((4, ""), (3, "."), (6, "."))[repeat % 3]
    values = random.sample(range(10**4, 10**5), 5)
    names = [["".join(random.choices(ascii_uppercase, k=5)) for _ in range(hops + 1)] for _ in values]
    chain, *others = (
        [
            f"VAR {name} = {source}{stop}"
            for name, source in zip(chain, [value, *(f"VAR {name}" for name in chain)], strict=False)
        ]
        for value, chain in zip(values, names, strict=True)
    )
    return Puzzle(
        f"Find all variables that are assigned the value {values[0]} in the text above.",
        ", ".join(names[0]),
        chain,
        [link for links in zip(*others, strict=True) for link in links],
        None if stop else cycle([_NOISE]),
    )


KINDS: dict[str, Callable[[Random, int], Puzzle]] = {
    "single": _single,
    "multi-key": _multi_key,
    "multi-value": _multi_value,
    "variables": _variables,
}
