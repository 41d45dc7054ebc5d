"""Replacing a run of lines that an earlier result still shows with a reference to it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from submax.chat.calls import values
from submax.chat.entries import Entry

LEAST_CHARACTERS = 240
"""A shorter run saves too little to be worth sending the model elsewhere."""
_SEED_LINES = 3
"""A run is found by this many lines at its start, or by one that is long enough by itself."""
_QUOTE_CHARACTERS, _CALL_CHARACTERS = 40, 40
_NUMBER = re.compile(r"^ *(\d{1,9})(?:[\t→]|:(?!\d))", re.MULTILINE)


class _Lines(NamedTuple):
    written: list[str]
    bare: list[str]
    """Without their line numbers, which an edit further up a file changes."""

    @classmethod
    def of(cls, text: str) -> "_Lines":
        return cls(text.split("\n"), _NUMBER.sub("", text).split("\n"))

    def number(self, at: int) -> int | None:
        return int(found[1]) if (found := _NUMBER.match(self.written[at])) else None

    def numbering(self, start: int, length: int) -> str:
        """Such as `12-20`, if the lines are numbered in sequence."""
        first = self.number(start)
        if first is None or any(self.number(start + step) != first + step for step in range(length)):
            return ""
        return f"{first}-{first + length - 1}"


class ShownLines:
    """The lines that results show. They are indexed only when needed, as most turns are cached."""

    def __init__(self, results: Iterable[Entry] = ()) -> None:
        self._results = [(result, result.shown.text) for result in results]
        self._starts: list[int] = []
        self._lines = _Lines([], [])
        self._seeds: dict[object, int] = {}

    def add(self, result: Entry, shown: str) -> None:
        self._results.append((result, shown))

    def with_references(self, result: Entry) -> str:
        text = result.alone.text
        if len(text) < LEAST_CHARACTERS:
            return text
        self._catch_up()
        return "\n".join(self._rewritten(_Lines.of(text), result))

    def _catch_up(self) -> None:
        for _, shown in self._results[len(self._starts) :]:
            start, (written, bare) = len(self._lines.bare), _Lines.of(shown)
            self._starts.append(start)
            self._seeds.update(
                zip(zip(*(bare[at:] for at in range(_SEED_LINES)), strict=False), count(start))
            )
            self._seeds.update(
                (line, at) for at, line in enumerate(bare, start) if len(line) >= LEAST_CHARACTERS
            )
            for lines, new in zip(self._lines, (written, bare), strict=True):
                lines += [*new, "\n"]  # no line equals this, so no run reaches into the next result

    def _rewritten(self, lines: _Lines, result: Entry) -> Iterator[str]:
        at = 0
        while at < len(lines.bare):
            seed = tuple(lines.bare[at : at + _SEED_LINES])
            source = self._seeds.get(seed, self._seeds.get(seed[0])) if seed[0].strip() else None
            length = 0 if source is None else self._run_length(lines, at, source)
            if source is not None and sum(map(len, lines.written[at : at + length])) >= LEAST_CHARACTERS:
                yield self._reference(lines.numbering(at, length), source, length, result)
                at += length
            else:
                yield lines.written[at]
                at += 1

    def _run_length(self, lines: _Lines, start: int, source: int) -> int:
        """Lines match exactly or, as long as their own numbers count up by one, apart from those."""
        most, first = len(lines.bare) - start, lines.number(start)
        exact = renumbered = 0
        while exact < most and lines.written[start + exact] == self._lines.written[source + exact]:
            exact += 1
        while (
            first is not None
            and renumbered < most
            and lines.bare[start + renumbered] == self._lines.bare[source + renumbered]
            and lines.number(start + renumbered) == first + renumbered
        ):
            renumbered += 1
        length = max(exact, renumbered)
        while length and not lines.bare[start + length - 1].strip():
            length -= 1
        return length

    def _reference(self, numbering: str, source: int, length: int, result: Entry) -> str:
        earlier, _ = self._results[bisect_right(self._starts, source) - 1]
        subject = f"Lines {numbering}" if numbering else f"{length} lines" if length > 1 else "1 line"
        back = result.result - earlier.result
        place = {0: "this result", 1: "the last result"}.get(back, f"the result {back} calls back")
        place += f" ({_call_in_brief(earlier)})"
        if there := self._lines.numbering(source, length):
            return f"[{subject}: same as lines {there} of {place}]"
        first, last = (_quoted(self._lines.written[at]) for at in (source, source + length - 1))
        return f"[{subject}: same as in {place}, from {first}{f' to {last}' if length > 1 else ''}]"


def _call_in_brief(result: Entry) -> str:
    """The tool, and the end of its first short argument with a `/` or else of its first: often a path."""
    if result.call is None:
        return "a tool"
    words = [" ".join(value[:200].split()) for value in values(result.call.arguments)]
    word = next((word for word in words if "/" in word and " " not in word), "")
    brief = word.rstrip("/").rpartition("/")[2] or next(iter(words), "")
    return f"{result.call.short_name} {_clipped(brief, _CALL_CHARACTERS)}".strip()


def _quoted(line: str) -> str:
    return f'"{_clipped(line.strip(), _QUOTE_CHARACTERS)}"'


def _clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"
