"""Replacing a run of lines that the prompt still shows with a reference to it."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import count
from typing import NamedTuple

from submax.chat.calls import ToolCall, values
from submax.chat.entries import Entry, Text, bulky_texts

LEAST_CHARACTERS, _LEAST_SAVING = 100, 16
"""A run with fewer characters, or one that saves fewer tokens, is not worth sending the model elsewhere."""
_CANDIDATES = 8
"""Of the texts that have a line, this many of the latest are tried."""
_QUOTE_CHARACTERS, _VALUE_CHARACTERS = 24, 100
_COUNTABLE_LINES = 20
"""A reference to a longer run also quotes its last line."""
_NUMBER = re.compile(r" *+([0-9]{1,9}+)(?:[\t→]|:(?!\d))")
_NUMBERED_LINE = re.compile(f"\n{_NUMBER.pattern}")


class _Lines:
    def __init__(self, entry: Entry, text: str) -> None:
        self.entry, self._text = entry, text
        self.bare = _NUMBERED_LINE.sub("\n", f"\n{text}").split("\n")[1:]
        """Without their line numbers, which an edit further up a file changes."""

    @cached_property
    def written(self) -> list[str]:
        return self._text.split("\n")

    def number(self, at: int) -> int | None:
        return int(found[1]) if (found := _NUMBER.match(self.written[at])) else None

    def numbering(self, start: int, length: int) -> str:
        """Such as `12-20`, if the lines are numbered in sequence."""
        first = self.number(start)
        if first is None or any(self.number(start + step) != first + step for step in range(length)):
            return ""
        return f"{first}-{first + length - 1}"


class _Run(NamedTuple):
    source: _Lines
    start: int
    length: int


class ShownLines:
    """The lines that a prompt shows. They are indexed only when needed, as most turns are cached."""

    def __init__(self, counted: Callable[[str], Text], entries: Iterable[Entry] = ()) -> None:
        self._counted = counted
        self._waiting = [(entry, entry.shown.text) for entry in entries]
        self._texts: list[_Lines] = []
        self._starts: list[int] = []
        """A line's place counts the lines of all the texts. These are the places at which they start."""
        self._latest: dict[str, int] = {}
        """Where a line first stands in the latest text that has it. That is where a reader would look."""
        self._earlier: list[int | None] = []
        """For each place, that of the same line in an earlier text."""
        self._calls: defaultdict[int, dict[str, ToolCall]] = defaultdict(dict)
        """The calls of each turn, by their signatures."""

    def add(self, entry: Entry, shown: str) -> None:
        self._waiting.append((entry, shown))

    def with_references(self, result: Entry) -> str:
        if len(text := result.alone.text) < LEAST_CHARACTERS:
            return text
        self._catch_up()
        return "\n".join(self._rewritten(_Lines(result, text)))

    def _catch_up(self) -> None:
        for entry, shown in self._waiting:
            if entry.call:
                self._calls[entry.turn][entry.call.signature] = entry.call
            for text in bulky_texts(entry, shown):
                self._texts.append(lines := _Lines(entry, text))
                self._starts.append(len(self._earlier))
                self._earlier += map(self._latest.get, lines.bare)
                self._latest.update(zip(reversed(lines.bare), count(len(self._earlier) - 1, -1)))
        self._waiting.clear()

    def _rewritten(self, lines: _Lines) -> Iterator[str]:
        at = 0
        while at < len(lines.bare):
            run = self._longest_run(lines, at)
            text = "\n".join(lines.written[at : at + run.length])
            if len(text) >= LEAST_CHARACTERS:
                reference = _reference(lines, at, run, self._calls[run.source.entry.turn].values())
                if self._counted(text).tokens - self._counted(reference).tokens >= _LEAST_SAVING:
                    yield reference
                    at += run.length
                    continue
            yield lines.written[at]
            at += 1

    def _longest_run(self, lines: _Lines, at: int) -> _Run:
        runs = [_Run(lines, at, 0)]
        place = self._latest.get(lines.bare[at]) if lines.bare[at].strip() else None
        while place is not None and len(runs) <= _CANDIDATES:
            text = bisect_right(self._starts, place) - 1
            runs.append(_run(lines, at, self._texts[text], place - self._starts[text]))
            place = self._earlier[place]
        return max(runs, key=lambda run: run.length)


def _run(lines: _Lines, at: int, source: _Lines, start: int) -> _Run:
    """Lines match exactly or, as long as their own numbers count up by one, apart from those."""
    most, first = min(len(lines.bare) - at, len(source.bare) - start), lines.number(at)
    exact = renumbered = 0
    while exact < most and lines.written[at + exact] == source.written[start + exact]:
        exact += 1
    while (
        first is not None
        and renumbered < most
        and lines.bare[at + renumbered] == source.bare[start + renumbered]
        and lines.number(at + renumbered) == first + renumbered
    ):
        renumbered += 1
    length = max(exact, renumbered)
    while length and not lines.bare[at + length - 1].strip():
        length -= 1
    return _Run(source, start, length)


def _reference(lines: _Lines, at: int, run: _Run, calls: Iterable[ToolCall]) -> str:
    """The run is named by its line numbers or else by a quote. `calls` are all those of its turn."""
    source, start, length = run
    numbering, back = lines.numbering(at, length), lines.entry.turn - source.entry.turn
    subject = f"Lines {numbering}" if numbering else f"{length} lines" if length > 1 else "1 line"
    when = {0: "in this turn", 1: "in the last turn"}.get(back, f"{back} turns ago")
    call = source.entry.call
    others = [other for other in calls if call and other.signature != call.signature]
    if (there := source.numbering(start, length)) and call:
        renumbered = "" if there == numbering else f" lines {there}"
        return f"[{subject} same as{renumbered} {when}: {_name(call, others)}]"
    first, last = (_clipped(source.written[line].strip()) for line in (start, start + length - 1))
    where = f"{when}, in {_name(call, others)}" if call and others else when
    return f"[{subject} same as {where}: {first}{f' → {last}' if length > _COUNTABLE_LINES else ''}]"


def _name(call: ToolCall, others: list[ToolCall]) -> str:
    """In brief, unless another call then reads the same, as for two files that are both `index.ts`."""
    brief = _in_brief(call)
    if all(_in_brief(other) != brief for other in others):
        return brief
    return " ".join([call.short_name, *(_clipped(word, _VALUE_CHARACTERS) for word in _words(call))])


def _words(call: ToolCall) -> list[str]:
    return [" ".join(value[: _VALUE_CHARACTERS * 2].split()) for value in values(call.arguments)]


def _in_brief(call: ToolCall) -> str:
    """The tool, and the name of the file that it was given or else its first argument."""
    words = _words(call)
    path = next((word for word in words if "/" in word and " " not in word), "")
    return (
        f"{call.short_name} {_clipped(path.rstrip('/').rpartition('/')[2] or next(iter(words), ''))}".strip()
    )


def _clipped(text: str, most: int = _QUOTE_CHARACTERS) -> str:
    """Both ends, as lines that start alike, such as paths, differ at their ends."""
    half = most // 2
    return text if len(text) <= most else f"{text[:half]}…{text[-half:]}"
