"""One step of the window: older results and bulky older arguments, compressed under one budget."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from submax.chat.entries import Entry, Text
from submax.chat.expand import way_back
from submax.chat.nodes import Node, Path, as_changes, changed
from submax.compressor import Compressor
from submax.errors import BudgetError

_FILL = 0.3
"""The share of the free room that a step fills. The rest is for the turns until the next step."""
_LATEST_SHARE = 0.5
"""The share of the free room that the latest turns may take, apart from the last, which always stays."""
_LATEST_TURNS = 3
_LEAST_OLDER = 0.1
"""The share of the free room that older text gets, however much the latest turns take."""
_REACH = 4
"""A step chooses from this many windows' worth of text, recent first, so its cost does not grow."""
_BULKY_CHARACTERS = 120
"""A shorter argument stays. So do paths, names and most commands."""


class _Passage(NamedTuple):
    """A text that may be cut: a result, or one string in a call's arguments."""

    path: Path
    text: str
    notice: str


class Step(NamedTuple):
    older: dict[Entry, Text]
    """What is left of the entries that the step compressed."""
    spent: list[Entry]
    """Those of them that no later step need look at."""


@dataclass(frozen=True, slots=True)
class Window:
    tokens: int
    compressor: Compressor
    count: Callable[[str], Text]
    offers_expand: bool

    def step(self, entries: list[Entry], fixed: int, turn: int, queries: list[str]) -> Step:
        """Fit `entries` beside `fixed` tokens that cannot change or, failing that, get as near as can be."""
        least = {entry: self._cut(entry, {}) for entry in entries if entry.turn < turn or entry.expansion}
        room = self.tokens - fixed - sum(least.get(entry, entry.alone).tokens for entry in entries)
        older, taken = _without_latest(least, turn, room)
        within_reach = list(_most_recent(older, _REACH * self.tokens))
        spent = [*older][: len(older) - len(within_reach)]
        budget = int(min(max(_FILL * room - taken, _LEAST_OLDER * room), room - taken))
        while budget > 0:
            chosen = self._choose(within_reach, budget, queries)
            if sum(text.tokens - least[entry].tokens for entry, text in chosen.items()) <= room - taken:
                return Step(older | chosen, spent)
            budget //= 2  # notices and escapes took more than was to spare
        return Step(older, spent if room > 0 else list(older))

    def _choose(self, entries: list[Entry], budget: int, queries: list[str]) -> dict[Entry, Text]:
        passages = [(entry, passage) for entry in entries for passage in self._passages(entry)]
        try:
            result = self.compressor.compress(
                [p.text for _, p in passages], "\n".join(queries), budget=budget
            )
        except BudgetError:
            return {}
        kept: dict[Entry, dict[Path, str]] = {}
        for document in result.documents:
            entry, passage = passages[document.index]
            kept.setdefault(entry, {})[passage.path] = document.text
        return {entry: self._cut(entry, texts) for entry, texts in kept.items()}

    def _passages(self, entry: Entry) -> list[_Passage]:
        found: list[tuple[Path, str, str]] = [((), entry.alone.text, entry.full_text)]
        if (arguments := _json_arguments(entry)) is not None:
            found = [(node.path, node.text, node.text) for node in bulky_strings(Node(arguments))]
        return [
            _Passage(path, text, f"[Cut: {way_back(full, self.offers_expand)}]") for path, text, full in found
        ]

    def _cut(self, entry: Entry, kept: dict[Path, str]) -> Text:
        """The entry with only what is `kept` of each passage, unless that saves nothing."""
        texts: dict[Path, object] = {}
        for path, whole, notice in self._passages(entry):
            if (text := kept.get(path, "")).strip() != whole.strip():
                texts[path] = f"{text}\n{notice}".lstrip("\n")
        if not texts:
            return entry.alone
        if () in texts:
            cut = self.count(str(texts[()]))
        else:
            cut = self.count(
                json.dumps(
                    changed(_json_arguments(entry), as_changes(texts)), ensure_ascii=False, default=str
                )
            )
        return cut if cut.tokens < entry.alone.tokens else entry.alone


def bulky_strings(data: Node) -> Iterator[Node]:
    if len(data.text) >= _BULKY_CHARACTERS:
        yield data
    for inner in (data[key] for key in data.value) if isinstance(data.value, dict) else data:
        yield from bulky_strings(inner)


def _json_arguments(entry: Entry) -> object:
    """None for a result, and for arguments that are free text."""
    if entry.role != "arguments" or entry.call is None or entry.call.arguments == {"input": entry.alone.text}:
        return None
    return entry.call.arguments


def _without_latest(least: dict[Entry, Text], turn: int, room: int) -> tuple[dict[Entry, Text], int]:
    """Leave out the latest turns that fit whole. Also gives the room that they take."""
    older, taken = dict(least), 0
    for number, group in groupby(reversed(least), attrgetter("turn")):
        entries = list(group)
        extra = sum(entry.alone.tokens - least[entry].tokens for entry in entries)
        if number <= turn - _LATEST_TURNS or taken + extra > (
            room if number == turn else _LATEST_SHARE * room
        ):
            break
        taken += extra
        for entry in entries:
            del older[entry]
    return older, taken


def _most_recent(entries: dict[Entry, Text], tokens: int) -> list[Entry]:
    recent: list[Entry] = []
    for entry in reversed(entries):
        if tokens <= 0:
            break
        recent.append(entry)
        tokens -= entry.alone.tokens
    return recent[::-1]
