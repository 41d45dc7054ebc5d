"""Which older text an agent will want again, chosen by RGM under one budget.

Three kinds of unit compete. What bears on the task and the latest turns is what the compressor keeps for
them as its query. A line is worth the paths and names that it alone would show, since a later call has to
spell them. A whole passage is worth most if it is recent, and about a file that the agent writes, since an
edit has to quote a run of its lines.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import submax
from submax.chat.calls import ToolCall, values
from submax.chat.passages import Passage, Spans

_QUERY_WORTH, _NAMES_WORTH, _WHOLE_WORTH = 0.5, 1.0, 0.5
"""What all the units of each kind are worth together."""
_HALF_WORTH_TURNS = 30
"""The age at which text is worth half."""
_WRITTEN_FILE = 12
"""How many times more a passage is worth if its call names a file that the agent writes."""
_SIZE_POWER = 0.7
"""A passage's worth grows as this power of its size."""
_SHORT_TOKENS = 300
"""Past about this size, each name in a passage is less likely to be the one that is needed."""
_GAP_TOKENS = 4
_LONGEST_LINE = 400

_WORD = re.compile(r"[\w./-]{5,200}", re.ASCII)
_IS_NAME = re.compile(r"[A-Za-z][_/]|\w\.[a-z]|[a-z][A-Z]|[A-Z]-\d")


class _Unit(NamedTuple):
    passage: int
    start: int
    end: int
    relevance: float
    names: frozenset[str]


@dataclass(frozen=True, slots=True)
class Situation:
    """Where the agent stands at a step."""

    turn: int
    queries: list[str]
    """The task, and what the model has said and done in its latest turns."""
    staying: str
    """The text that the prompt shows whatever is chosen."""
    written_files: set[str]


def choose(
    passages: list[Passage], budget: int, now: Situation, compressor: submax.Compressor
) -> dict[int, Spans]:
    """The spans to keep of each passage, by its index."""
    named = [names_in(passage.text) for passage in passages]
    weights = _name_weights(passages, named, now)
    units = [
        *_for_query(passages, budget, now, compressor),
        *_wholes(passages, named, now),
        *_lines(passages),
    ]
    ids = {name: number for number, name in enumerate(weights)}
    selection = submax.select(
        [_tokens(passages[unit.passage], unit.end - unit.start) + _GAP_TOKENS for unit in units],
        budget,
        relevance=[unit.relevance for unit in units],
        terms=[sorted(ids[name] for name in unit.names if name in ids) for unit in units] if ids else None,
        term_weights=list(weights.values()) or None,
    )
    kept: dict[int, Spans] = {}
    for unit in map(units.__getitem__, selection.indices):
        kept.setdefault(unit.passage, []).append((unit.start, unit.end))
    return kept


def names_in(text: str) -> frozenset[str]:
    return frozenset(word.rstrip(".") for word in set(_WORD.findall(text)) if _IS_NAME.search(word))


def files_of(call: ToolCall | None) -> set[str]:
    return {
        text for text in values(call.arguments if call else {}) if _WORD.fullmatch(text) and names_in(text)
    }


def _for_query(
    passages: list[Passage], budget: int, now: Situation, compressor: submax.Compressor
) -> Iterator[_Unit]:
    with suppress(submax.BudgetError):
        result = compressor.compress(
            [passage.text for passage in passages], "\n".join(now.queries), budget=budget
        )
        for unit in result.explain():
            if unit.kept:
                yield _Unit(*unit.span, _QUERY_WORTH * unit.relevance, names_in(unit.text))


def _wholes(passages: list[Passage], named: list[frozenset[str]], now: Situation) -> Iterator[_Unit]:
    """A short passage is worth more for its size."""
    worths = [
        _recency(passage, now) * _tokens(passage, len(passage.text)) ** _SIZE_POWER for passage in passages
    ]
    scale = _WHOLE_WORTH / sum(worths)
    for index, (passage, worth) in enumerate(zip(passages, worths, strict=True)):
        yield _Unit(index, 0, len(passage.text), scale * worth * _use(passage, now), named[index])


def _use(passage: Passage, now: Situation) -> float:
    """How much likelier than others a passage is to be quoted. What an edit has replaced will not be."""
    if passage.is_list or any(str(key).startswith("old") for key in passage.path):
        return 0
    if now.written_files.isdisjoint(files_of(passage.entry.call)):
        return 1
    return 2 * _WRITTEN_FILE if passage.entry.role == "arguments" else _WRITTEN_FILE


def _lines(passages: list[Passage]) -> Iterator[_Unit]:
    for index, passage in enumerate(passages):
        start = 0
        for line in passage.text.split("\n"):
            if len(line) <= _LONGEST_LINE and (names := names_in(line)):
                yield _Unit(index, start, start + len(line), 0.0, names)
            start += len(line) + 1


def _name_weights(passages: list[Passage], named: list[frozenset[str]], now: Situation) -> dict[str, float]:
    """A name counts for more if many passages have it, and if one of them is short and recent."""
    staying, spread = names_in(now.staying), Counter(name for names in named for name in names)
    weights: dict[str, float] = {}
    for passage, names in zip(passages, named, strict=True):
        weight = _recency(passage, now) / math.sqrt(_tokens(passage, len(passage.text)) + _SHORT_TOKENS)
        for name in sorted(names - staying):
            weights[name] = max(weights.get(name, 0), weight * (1 + math.log(spread[name])))
    total = sum(weights.values())
    return {name: _NAMES_WORTH * weight / total for name, weight in weights.items()}


def _recency(passage: Passage, now: Situation) -> float:
    return 1 / (1 + (now.turn - passage.entry.turn) / _HALF_WORTH_TURNS)


def _tokens(passage: Passage, characters: int) -> float:
    """An estimate. The step counts the outcome exactly."""
    text, tokens = passage.entry.alone
    return characters * tokens / len(text)
