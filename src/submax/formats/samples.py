"""The few lines at each end of a text from which its kind is told."""

import re
from collections.abc import Callable
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar

Answer = TypeVar("Answer")

SAMPLE, LINES, WIDTH = 12_000, 40, 200

LOGGED = re.compile(
    r"""
      .{0,48}?\d\d:\d\d:\d\d                                               # a time,
      (?![\d.,]*+(?:\ [AP]M)?[])]?[ -]*+(?:[A-Z][a-z]++\ ?\d*){1,3}:\ )    # but not of a speaker's turn
      (?![\d.,]*\ -->)                                                     # or of a subtitle
    | .{0,48}?\b(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|ERR!|FATAL|CRITICAL|SEVERE|PASSED|FAILED)\b
    | \[\ *\d+\.\d+\] | \[?(?:debug|info|warn|warning|error)[]:] | (?:ts|time|level)= | ={5,}\ .*\ =
    | [^\s:]*[./]\w+[:-]\d+[:-] | \S*/\S+\.\w+:                            # the matches of a search
    | Traceback\ \( | Caused\ by: | Exception\ in | During\ handling | The\ above\ exception
    | [\w.$]+(?:Error|Exception)(?::|$)
    | \s+(?:at\ \S+.*[\d)]$|File\ ".*",\ line\ \d)
    """,
    re.VERBOSE,
)
"""How a line of a log starts. Such a line is no sentence, however it reads."""

_AFTER_BLANK = re.compile(rf"\n\r?\n(\S.{{0,{WIDTH}}})")
_LINE = re.compile(r"(?m)^[^\S\n]*+\S.*")
_FIVE_WORDS = re.compile(
    r"""[-* ]{0,2}(?:["“(]?[^\W\d_]++[-'’]?[^\W\d_]*+[,.;:!?"”)]*+ ){5}|[^\W\x00-\u0dff]{9}"""
)
_SYMBOLS = re.compile(r"[=\[{]|\w\(|^(?:from \S+ import|import|global|assert|return|if|elif|for|while) ")


class Sample:
    """`text[start:end]` as the recognisers see it. They read a bounded part, and share what they find."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self.text, self.start, self.end = text, start, end
        self.has_lines = text.find("\n", start, min(end - 1, start + SAMPLE)) >= 0
        self._answers: dict[object, Any] = {}

    def once(self, question: Callable[["Sample"], Answer]) -> Answer:
        """The answer to a question that several recognisers ask."""
        if question not in self._answers:
            self._answers[question] = question(self)
        answer: Answer = self._answers[question]
        return answer

    def head(self, characters: int = SAMPLE) -> str:
        return self.text[self.start : min(self.end, self.start + characters)]

    @cached_property
    def first_lines(self) -> list[str]:
        return first_lines(self.head())

    @cached_property
    def last_lines(self) -> list[str]:
        lines = self._tail().rsplit("\n", LINES // 2)
        return first_lines("\n".join(lines[len(lines) > 1 :])) or ["…"]

    @property
    def ends_in_prose(self) -> bool:
        return _is_paragraph(self._tail().rsplit("\n", 2)[:-3:-1])

    @property
    def is_interrupted(self) -> bool:
        """Whether a sentence, JSON or a fence follows a blank line, as when a prompt goes on."""
        following = (line for _, line in self.after_blank_lines(self.start) if not LOGGED.match(line))
        return self.ends_in_prose or any(is_sentence(line) or line[0] in "{`" for line in following)

    @property
    def is_mixed(self) -> bool:
        """Whether a paragraph opens the text, or something else interrupts it."""
        return _is_paragraph(self.head().lstrip().split("\n", 2)[:2]) or self.is_interrupted

    def after_blank_lines(self, start: int) -> list[tuple[int, str]]:
        """The first few lines past `start` that follow a blank one, each with its place."""
        lines = _AFTER_BLANK.finditer(self.text, start, self.end)
        return [(line.start(1), line[1]) for line in islice(lines, LINES)]

    def _tail(self) -> str:
        return self.text[max(self.start, self.end - SAMPLE) : self.end].rstrip()


def first_lines(sample: str, count: int = LINES) -> list[str]:
    """Without those that are blank."""
    return [line[0][:WIDTH].rstrip() or "…" for line in islice(_LINE.finditer(sample), count)]


def is_sentence(line: str) -> bool:
    """Whether a line that is not indented was written for people."""
    line = line.rstrip()
    if line[:1].isalpha() and line.endswith(("?", ".", "？", "。")) and not line.endswith("..."):
        return True
    if _SYMBOLS.search(line, 0, WIDTH):
        return False
    return bool(_FIVE_WORDS.match(line)) or (line[:1].isupper() and line.endswith(":"))


def _is_paragraph(edge: list[str]) -> bool:
    """Whether a first or last line is a sentence that a blank line sets apart. Then the text is mixed."""
    line, *beside = edge
    return bool(beside) and not beside[0].strip() and is_sentence(line) and not LOGGED.match(line[:WIDTH])
