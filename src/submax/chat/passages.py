"""The passages of an entry that the window may cut, and what is left of the entry once it has."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from submax.chat.entries import BULKY_CHARACTERS, Entry
from submax.chat.expand import way_back
from submax.chat.nodes import Node, Path, as_changes, changed
from submax.chat.parts import data_slot, json_text
from submax.formats.json import parses

_GAP = "[…]"
_BULKY_LIST_CHARACTERS = 400

Spans = list[tuple[int, int]]


class Passage(NamedTuple):
    """A result, or one bulky value in a call's arguments."""

    entry: Entry
    path: Path
    text: str
    is_list: bool = False


def passages_of(entry: Entry) -> list[Passage]:
    if entry.role == "arguments" and entry.call and entry.call.arguments != {"input": entry.alone.text}:
        slots = map(data_slot, _bulky_values(Node(entry.call.arguments)))
        return [Passage(entry, slot.path, slot.text, slot.is_data) for slot in slots]
    return [Passage(entry, (), entry.alone.text)] if len(entry.alone.text) >= BULKY_CHARACTERS else []


def cuttable_texts(entry: Entry) -> Iterator[str]:
    """Lazy, as they are needed only if the model asks for one back."""
    for passage in passages_of(entry):
        yield passage.text


def with_cuts(entry: Entry, kept: Mapping[Path, Spans], offers_expand: bool) -> str:
    """The entry with only the `kept` spans of each passage. Arguments and JSON stay valid."""
    values: dict[Path, object] = {}
    for _, path, text, is_list in passages_of(entry):
        if (excerpt := _excerpt(text, kept.get(path, []))) == text.strip():
            continue
        notice = f"Cut: {way_back(text if path else entry.full_text, offers_expand)}"
        if not path and text.lstrip().startswith(("{", "[")) and parses(text):
            return json_text({"_notice": notice} | ({"_excerpt": excerpt} if excerpt else {}))
        cut = f"{excerpt}\n[{notice}]".lstrip("\n")
        if not path:
            return cut
        values[path] = [cut] if is_list else cut
    return (
        json_text(changed(entry.call.arguments, as_changes(values)))
        if values and entry.call
        else entry.alone.text
    )


def _bulky_values(data: Node) -> list[Node]:
    """The long strings in a call's arguments, and the long lists of short items, such as a plan."""
    inner = [data[key] for key in data.value] if isinstance(data.value, dict) else list(data)
    found = [node for item in inner for node in _bulky_values(item)]
    is_plain_list = not found and isinstance(data.value, list)
    is_bulky = (
        len(data_slot(data).text) >= _BULKY_LIST_CHARACTERS
        if is_plain_list
        else len(data.text) >= BULKY_CHARACTERS
    )
    return [data] if is_bulky else found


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
