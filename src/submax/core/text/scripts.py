"""Whether a query is written in the script of a text, as words match only within one."""

import unicodedata
from collections import Counter
from functools import lru_cache

_SAMPLE = 100
_SAME = {"HIRAGANA": "CJK", "KATAKANA": "CJK", "KATAKANA-HIRAGANA": "CJK", "FULLWIDTH": "LATIN"}
_DENSE = ("CJK", "HANGUL")  # one character says as much as three letters


def is_foreign(query: str, text: str) -> bool:
    """Whether under a third of the query is in the scripts that make up a tenth of the text, or more."""
    sample = text[:: len(text) // _SAMPLE | 1]
    if query.isascii() and len(sample.encode("ascii", "ignore")) > 0.9 * len(sample):
        return False
    asked, written = _letters(query), _letters(sample)
    shared = sum(count for script, count in asked.items() if 10 * written[script] >= written.total())
    return 3 * shared < asked.total()


def _letters(text: str) -> Counter[str]:
    counts = Counter(map(_script, filter(str.isalpha, text)))
    return Counter({script: count * (3 if script in _DENSE else 1) for script, count in counts.items()})


@lru_cache(maxsize=8192)
def _script(letter: str) -> str:
    script = unicodedata.name(letter, "CJK").split()[0]
    return _SAME.get(script, script)
