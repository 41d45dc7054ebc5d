"""JSON in the middle of a line of words, as in `Here is the order: {"id": ...} Is it late?`"""

import json
import re
from collections.abc import Iterator

_SHORTEST = 200
"""Characters. A smaller value is just part of its sentence."""
_MOST_MISSES = 8  # each costs a pass over the text
_START = re.compile(r'(?:\[\s*+)?\{\s*+"')
_DECODER = json.JSONDecoder(parse_int=len, parse_float=len)


def find_json(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    if text.find("{", start, end) < 0:
        return
    stretch, at, misses = text[start:end], 0, 0
    while misses < _MOST_MISSES and (opening := _START.search(stretch, at)):
        try:
            _, at = _DECODER.raw_decode(stretch, opening.start())
        except (ValueError, RecursionError):
            at, misses = opening.end(), misses + 1
            continue
        if at - opening.start() >= _SHORTEST:
            yield start + opening.start(), start + at
