"""The passages of an entry that the window may cut, and what is left of the entry once it has."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from submax.chat.entries import Entry, bulky_values
from submax.chat.expand import way_back
from submax.chat.nodes import Node, Path, as_changes, changed
from submax.chat.parts import data_slot
from submax.formats.json import parses

_GAP = "[…]"
_LEAST_CHARACTERS = 120
"""A shorter result stays, as its notice would take about as much room."""

Spans = list[tuple[int, int]]


class Passage(NamedTuple):
    """A result, or one bulky value in a call's arguments."""

    entry: Entry
    path: Path
    text: str
    is_list: bool = False


def passages_of(entry: Entry) -> list[Passage]:
    if entry.role == "arguments" and entry.call and entry.call.arguments != {"input": entry.alone.text}:
        slots = map(data_slot, bulky_values(Node(entry.call.arguments)))
        return [Passage(entry, slot.path, slot.text, slot.is_data) for slot in slots]
    return [Passage(entry, (), entry.alone.text)] if len(entry.alone.text) >= _LEAST_CHARACTERS else []


def with_cuts(entry: Entry, kept: Mapping[Path, Spans], offers_expand: bool) -> str:
    """The entry with only the `kept` spans of each passage. Arguments and JSON stay valid."""
    values: dict[Path, object] = {}
    for _, path, text, is_list in passages_of(entry):
        if (excerpt := _excerpt(text, kept.get(path, []))) == text.strip():
            continue
        notice = f"Cut: {way_back(text if path else entry.full_text, offers_expand)}"
        if not path and text.lstrip().startswith(("{", "[")) and parses(text):
            return _compact({"_notice": notice} | ({"_excerpt": excerpt} if excerpt else {}))
        cut = f"{excerpt}\n[{notice}]".lstrip("\n")
        if not path:
            return cut
        values[path] = [cut] if is_list else cut
    return (
        _compact(changed(entry.call.arguments, as_changes(values)))
        if values and entry.call
        else entry.alone.text
    )


def _excerpt(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """The spans, which may overlap, with a mark at each gap."""
    pieces: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if text[done:start].strip():
            pieces.append(f"\n{_GAP}\n")
            done = start
        pieces.append(text[done:end])
        done = max(done, end)
    if pieces and text[done:].strip():
        pieces.append(f"\n{_GAP}")
    return "".join(pieces).strip()


def _compact(data: object) -> str:
    return data_slot(Node(data)).text
