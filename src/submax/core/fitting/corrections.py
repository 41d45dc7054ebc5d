"""In a thread of mail, the message that corrects an answer seldom repeats the words of the question."""

import re

import numpy as np

from submax.core.fitting.drafts import Drafter
from submax.core.jit import Ints
from submax.core.units.pieces import Role, is_unit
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


def find_corrections(drafter: Drafter) -> list[Ints]:
    """If the best unit is in a message: it, and the gist of the nearest paragraphs that correct anything."""
    text, pieces, best = drafter.source.text, drafter.layout.pieces, drafter.task.best
    above = (pieces[at].tolist() for at in ancestors(pieces, best))
    if not any(role == Role.LABEL and names_sender(text, start, end) for start, end, _, role, *_ in above):
        return []
    near = np.arange(max(best - _NEAR, 0), min(best + _NEAR, len(pieces)), dtype=np.int32)
    paragraphs = np.split(near, np.flatnonzero(pieces["opens"][near]))
    found: list[list[int]] = []
    for paragraph in sorted(filter(len, paragraphs), key=lambda part: abs(int(part[0]) - best)):
        units = paragraph[is_unit(pieces[paragraph])].tolist()
        words = {at: text[pieces["start"][at] : pieces["end"][at]] for at in units}
        cues = [at for at in units if _CORRECTS.search(words[at])]
        figures = [at for at in units if _FIGURE.search(words[at])]
        if cues and figures and pieces["role"][figures[0]] == Role.SENTENCE:
            found.append(figures + cues[:1])
    gist = [at for units in found[:_MOST_PARAGRAPHS] for at in units]
    return [np.array([best, *gist], np.int32)] if gist else []
