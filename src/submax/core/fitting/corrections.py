"""In a thread of mail, the message that corrects an answer seldom repeats the words of the question."""

import re

import numpy as np

from submax.core.fitting.drafts import Drafter
from submax.core.units.pieces import Pieces, Role
from submax.core.units.tree import ancestors
from submax.formats.writing.mail import names_sender

_CORRECTS = re.compile(
    r"""\b(?: correct(?:ion|ed|\ my|\ the|\ that) | instead | after\ all | no\ longer | any\ ?more | disregard
        | ignore\ my | (?:scratch|make)\ (?:that|it) | my\ (?:mistake|bad|error) | typo | i\ meant
        | should\ (?:have|read) | revised? | updated? | chang(?:ed|e\ of) | moved | postponed | rescheduled
        | cancell?ed | withdraw | supersedes? | actually | unfortunately | sorry | apologi\w+
        | (?:is|are)\ now | gone\ (?:up|down) | korr\w+ | stattdessen | leider | rectifi\w+ | finalement
    )\b | 更正 | 訂正""",
    re.VERBOSE | re.IGNORECASE,
)
_FIGURE = re.compile(r"\d|day\b")
_MOST_PARAGRAPHS, _NEAR = 2, 400  # the second is in pieces


def find_corrections(drafter: Drafter) -> list[int]:
    """If the best unit is in a message, the gist of the nearest corrections in other messages."""
    text, pieces, best = drafter.source.text, drafter.layout.pieces, drafter.task.best
    if (sender := _sender(text, pieces, best)) is None:
        return []
    near = np.arange(max(best - _NEAR, 0), min(best + _NEAR, len(pieces)))
    paragraphs = filter(len, np.split(near, np.flatnonzero(pieces["opens"][near])))
    found: list[list[int]] = []
    for paragraph in sorted(paragraphs, key=lambda part: abs(part[0] - best)):
        sentences = paragraph[pieces["role"][paragraph] == Role.SENTENCE.value].tolist()
        words = {at: text[pieces["start"][at] : pieces["end"][at]] for at in sentences}
        figures = [at for at in sentences if _FIGURE.search(words[at])]
        cues = [at for at in sentences if figures and _CORRECTS.search(words[at])]
        if cues and _sender(text, pieces, cues[0]) != sender:
            found.append(figures + cues[:1])
    return [at for gist in found[:_MOST_PARAGRAPHS] for at in gist]


def _sender(text: str, pieces: Pieces, piece: int) -> int | None:
    for above in ancestors(pieces, piece):
        start, end, _, role = pieces.item(above)[:4]
        if role == Role.LABEL and names_sender(text, start, end):
            return above
    return None
