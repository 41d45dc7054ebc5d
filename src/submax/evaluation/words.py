"""Words as the measures compare them: lower case, without punctuation."""

import re

# Thai, kana and Han are written without spaces, so each of their characters counts as a word.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff"
_CHARACTER = re.compile(f"[{_UNSPACED}]")
_RUN = re.compile(rf"[\w{_UNSPACED}\u0900-\u0963]+")  # `\w` alone would split Hindi at its vowel marks


def spaced(text: str) -> str:
    """`text` with spaces around each character of a script that has none."""
    return text if text.isascii() else _CHARACTER.sub(r" \g<0> ", text)


def words(text: str) -> list[str]:
    return _RUN.findall(spaced(text.lower()))


def phrase(text: str) -> str:
    """`text` in a form where `in` matches whole words only."""
    return f" {' '.join(words(text))} "
