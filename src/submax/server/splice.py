"""Changing values in a JSON text, with every other byte left as it was.

Writing the JSON anew would respell numbers, so earlier turns would change under the provider's cache.
"""

import json
import re

from submax.chat.nodes import Changes, New

_PUNCTUATION = re.compile(r"[\s,:]*")
_decode = json.JSONDecoder().raw_decode
_encode = json.JSONEncoder(ensure_ascii=False).encode
_Edit = tuple[int, int, str]


def spliced(source: str, changes: Changes) -> str:
    """`source` must be a valid JSON object. A key that it lacks is added."""
    pieces: list[str] = []
    done = 0
    for start, end, text in sorted(_edits(source, _skip(source, 0), changes)[0]):
        pieces += source[done:start], text
        done = end
    return "".join((*pieces, source[done:]))


def _edits(source: str, start: int, changes: Changes | New | None) -> tuple[list[_Edit], int]:
    """The edits within the value at `start`, and the value's end."""
    if isinstance(changes, New):
        end = _decode(source, start)[1]
        return [(start, end, _encode(changes.value))], end
    if not changes or source[start] not in "[{":
        return [], _decode(source, start)[1]
    members: dict[str | int, list[_Edit]] = {}  # of two equal keys the last counts, as in `json.loads`
    at = _skip(source, start + 1)
    while source[at] not in "]}":
        key, at = _decode(source, at) if source[start] == "{" else (len(members), at)
        members[key], at = _edits(source, _skip(source, at), changes.get(key))
        at = _skip(source, at)
    edits = [edit for inner in members.values() for edit in inner]
    if added := {
        key: new.value for key, new in changes.items() if isinstance(new, New) and key not in members
    }:
        edits.append((at, at, ("," if members else "") + _encode(added)[1:-1]))
    return edits, at + 1


def _skip(source: str, at: int) -> int:
    return found.end() if (found := _PUNCTUATION.match(source, at)) else at
