"""Changing values in a JSON text, with every other byte left as it was.

Writing the JSON anew would respell numbers, so earlier turns would change under the provider's cache.
"""

import json
import re
from collections.abc import Iterator
from itertools import count

from submax.chat.nodes import Changes, New

_PUNCTUATION = re.compile(r"[\s,:]*")
_decode = json.JSONDecoder().raw_decode


def spliced(source: str, changes: Changes) -> str:
    """`source` must be a valid JSON object. A key that it lacks is added."""
    pieces: list[str] = []
    done = 0
    for start, end, text in sorted(_edits(source, _skip(source, 0), changes)):
        pieces += source[done:start], text
        done = end
    return "".join((*pieces, source[done:]))


def _edits(source: str, start: int, changes: Changes) -> Iterator[tuple[int, int, str]]:
    members = dict(_members(source, start))  # of two equal keys the last counts, as in `json.loads`
    for key, change in changes.items():
        if not isinstance(change, New):
            yield from _edits(source, members[key][0], change)
        elif key in members:
            yield *members[key], json.dumps(change.value, ensure_ascii=False)
        else:
            yield start + 1, start + 1, json.dumps({key: change.value})[1:-1] + ("," if members else "")


def _members(source: str, start: int) -> Iterator[tuple[str | int, tuple[int, int]]]:
    """The keys of the object or the indices of the array at `start`, each with its value's start and end."""
    at = _skip(source, start + 1)
    for index in count():
        if source[at] in "]}":
            return
        key, at = _decode(source, at) if source[start] == "{" else (index, at)
        _, end = _decode(source, at := _skip(source, at))
        yield key, (at, end)
        at = _skip(source, end)


def _skip(source: str, at: int) -> int:
    return found.end() if (found := _PUNCTUATION.match(source, at)) else at
