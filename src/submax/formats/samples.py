"""The few lines at each end of a text from which its kind is told."""

import re
from itertools import islice

SAMPLE, LINES, WIDTH = 12_000, 40, 200

_LINE = re.compile(r"(?m)^[^\S\n]*+\S.*")
_FIVE_WORDS = re.compile(
    r"""[-* ]{0,2}(?:["“(]?[^\W\d_]++[-'’]?[^\W\d_]*+[,.;:!?"”)]*+ ){5}|[^\W\x00-\u0dff]{9}"""
)
_SYMBOLS = re.compile(r"[=\[{]|\w\(|^(?:from \S+ import|import|global|assert|return|if|elif|for|while) ")


def first_lines(sample: str, count: int = LINES) -> list[str]:
    """Without those that are blank."""
    return [line[0][:WIDTH].rstrip() or "…" for line in islice(_LINE.finditer(sample), count)]


def last_lines(text: str, start: int, end: int) -> list[str]:
    lines = text[max(start, end - SAMPLE) : end].rstrip().rsplit("\n", LINES // 2)
    return first_lines("\n".join(lines[len(lines) > 1 :])) or ["…"]


def is_sentence(line: str) -> bool:
    """Whether a line that is not indented was written for people."""
    line = line.rstrip()
    if line[:1].isalpha() and line.endswith(("?", ".", "？", "。")) and not line.endswith("..."):
        return True
    if _SYMBOLS.search(line, 0, WIDTH):
        return False
    return bool(_FIVE_WORDS.match(line)) or (line[:1].isupper() and line.endswith(":"))
