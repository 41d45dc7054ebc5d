"""Transcripts: the labels that are speakers."""

from collections import Counter
from itertools import pairwise

from submax.formats.writing.labels import Label
from submax.formats.writing.shapes import Survey
from submax.formats.writing.traits import STOPPED

_LONGEST_MEAN_TURN, _LONGEST_VALUE = 3000, 60
_ROLES = frozenset(["user", "assistant", "system", "human", "ai", "agent", "customer"])
_NOT_PEOPLE = frozenset(
    """args arguments caution chapter debug default error example fatal fig. figure image important info more
    note notes parameters photo raises related returns section source step table tip update usage warn
    warning""".split()  # noqa: SIM905
)


def find_turns(lines: Survey, labels: list[Label], named: bool) -> list[Label]:
    """The labels that start a turn, or none if this is no transcript."""
    if not named:
        labels = _without_titles(lines.shapes, labels)
    counts = Counter(label.name for label in labels)
    speakers = {name for name, count in counts.items() if _could_speak(name, count)}
    turns = [label for label in labels if label.name in speakers]
    if named or len({name.lower() for name in speakers} & _ROLES) > 1:
        return turns
    if len(turns) < 3 or 3 * sum(_is_field(lines, turn) for turn in turns) > 2 * len(turns):
        return []
    first, size = turns[0].line, len(lines.shapes)
    written = size - first - lines.shapes.count(b" ", first)
    regulars = [counts[name] for name in speakers if counts[name] > 1 and not name[0].islower()]
    converse = len(regulars) > 1 and 3 * sum(regulars) >= 2 * len(turns) > 8 + 6 * lines.shapes.count(b"#")
    brief = lines.ends[size - 1] - lines.starts[first] <= _LONGEST_MEAN_TURN * len(turns)
    return turns if 2 * len(turns) >= written or (converse and brief) else []


def _is_field(lines: Survey, label: Label) -> bool:
    """A short value with no full stop, as in "Fare: 34.50", is part of a record. Its line stays whole."""
    return 0 < lines.ends[label.line] - label.end < _LONGEST_VALUE and not lines.traits[label.line] & STOPPED


def _without_titles(shapes: bytearray, labels: list[Label]) -> list[Label]:
    """A paragraph of two lines with one label is a title such as "Alien: Covenant", and its text."""
    pairs = {
        line
        for (first, name, _), (second, other, _) in pairwise(labels)
        if name == other
        and second == first + 1
        and not shapes[max(first - 1, 0) : first].strip()
        and not shapes[second + 1 : second + 2].strip()
        for line in (first, second)
    }
    return [label for label in labels if label.line not in pairs]


def _could_speak(name: str, count: int) -> bool:
    """A speaker who has one turn must look like a name, unlike "The point is this:"."""
    words = name.split()
    if name.lower() in _NOT_PEOPLE or len(words) > 6:
        return False
    if len(words) > 2 and words[0][0].isupper() and words[-1][0].islower():  # "Possible return values:"
        return False
    return count > 1 or name.lower() in _ROLES or not (words[0][0].islower() or words[-1][0].islower())
