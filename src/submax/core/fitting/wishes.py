"""What a query asks to see whole, by its wording: a procedure, a list or table, or a numbered section."""

import re
from enum import Enum, auto
from typing import NamedTuple

from submax.core.text.lexicon import FUNCTION, words_with

_STEPS = re.compile(
    r"""\b(?: how\ (?:to|(?:do|can|should|would|did|does)\ (?:i|we|you|one)) | steps | step.by.step
        | procedure | instructions | walk\ me | way\ to
        | wie\ (?:\w+\ ){1,2}(?:ich|man) | schritte | ^comment | étapes | cómo | pasos | как
    )\b | 如何 | 怎[么样] | 步骤 | 方法 | 手順 | には[?？]""",
    re.VERBOSE,
)
_ENTRIES = re.compile(
    r"""\b(?: list | enumerate | all\ (?:the|of) | summari[sz]e | summary | table | liste | alle | tous
        | toutes | todos | todas )\b | 列出 | 所有 | 一覧 | すべて""",
    re.VERBOSE,
)
_SEVERAL = re.compile(
    r"\b(?:all|every|what (?:are|were|do (?:i|we) need)|(?:which|what) \w+[^\Wsiuae]e?s(?<!does))\b"
)
_NUMBERED = re.compile(
    r"(?P<name>\b(?:section|clause|article|chapter|part|item|note|table|appendix|schedule|annex|abschnitt|kapitel)"
    r"\b|§)\s*(?P<number>\d+[a-z]?(?:\.\d+)*|[ivx]+|[b-h])\b"
)
_WORD = re.compile(r"[\u3400-\u9fff\u30a1-\u30fc]{1,2}|[^\W_\u3040-\u9fff]+")
_ASKING = """all enumerate give instructions list need please procedure section show step steps summarise
    summarize summary table tell through walk way"""
_UNTELLING = frozenset([*words_with(FUNCTION), *_ASKING.split()])


class Wish(Enum):
    STEPS = auto()
    ENTRIES = auto()
    SEVERAL = auto()
    """The query's answer may be a list, as that of "which tools do I need?" is."""


class Division(NamedTuple):
    """Such as "section 9"."""

    name: str
    number: str


def wish_of(query: str) -> Wish | None:
    """`query` is in lower case, here and below."""
    if _STEPS.search(query):
        return Wish.STEPS
    return Wish.ENTRIES if _ENTRIES.search(query) else Wish.SEVERAL if _SEVERAL.search(query) else None


def division_in(query: str) -> Division | None:
    return Division(found["name"], found["number"]) if (found := _NUMBERED.search(query)) else None


def stems_of(words: str) -> set[str]:
    """The first letters of the words that tell what is meant, so that "changing" matches "change"."""
    telling = (word for word in _WORD.findall(words) if word not in _UNTELLING)
    return {word.removesuffix("ing").rstrip("es")[:5] or word for word in telling}
