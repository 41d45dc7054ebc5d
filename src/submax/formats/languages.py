"""Which language some code is in: by a vote of its first lines."""

import re
from collections import Counter
from collections.abc import Callable

from submax.formats.samples import WIDTH, Sample, first_lines, is_sentence
from submax.options import Kind

SECTION = r"""\[\[?[A-Za-z][\w.:"'\ -]*+\]\]?\s*?$"""
"""A line that opens a section of a TOML or INI file."""

_VOTERS: tuple[Kind, ...] = ("python", "go", "rust", "java", "javascript")
_SAMPLE = 20_000
_DOCSTRING = r"""[rub]?"{3}(?s:.*?)(?:"{3}|\Z)|[rub]?'{3}(?s:.*?)(?:'{3}|\Z)"""
_COMMENT = r"#(?!include|define).*|//.*|-- .*|/\*(?s:.*?)(?:\*/|\Z)"
_SHEBANG = re.compile(r"\ufeff?#! ?/")
_STRING_LINE = r'"[^"\n]*+"(?=\r?\n)'
_PREAMBLE = re.compile(rf"(?:[\s\ufeff]++|{_COMMENT}|{_DOCSTRING}|{_STRING_LINE})*+")
_NOT_CODE = re.compile(rf"(?m)^[ \t]*+(?:{_COMMENT})|{_DOCSTRING}")
_LINE = re.compile(
    r"""\s*+(?:
      (?P<python> (?:async\ )?def\ \w+\ ?\( | from\ [\w.]+\ import\b
        | import\ (?:\w+;|[\w.]+(?:\ as\ \w+)?\s*(?:[,\#]|$))
        | (?:class\ \w|(?:if|elif|for|while|with)[ (]|(?:try|else|except)\b)[^{]*:\s*(?:\#.*)?$ )
    | (?P<go> package\ \w+$ | func\ [\w(] | import\ [("] | \w+(?:,\ \w+)*\ :=\  )
    | (?P<rust> (?:pub\S*\ )?(?:(?:async\ )?fn\ \w+[(<]|use\ \w+::|mod\ \w+;) | impl[ <].*\{ | let\ mut\  )
    | (?P<java> (?:import|package)\ (?:static\ )?[\w.*]+\ ?; | (?:public|private|protected)\ [^:]*[;{]$
        | public\ (?:abstract\ |final\ )?(?:class|interface)\ [A-Z] )
    | (?P<javascript> (?:const|let|var)\ (?:[\w$]+\ ?[=:;]|[{[]) | (?:async\ )?function\b[ *\w$]*[(<]
        | import\ .*(?:from\ ['"]|\{$) | ['"]use\ \w+['"];?$ | module\.exports\b
        | export\ (?:default|const|function|class|async|interface|type|[{*]) )
    | (?P<braced> .*\{$ | \} | \#include | [^()=]*+[()=].*[^ ];$ | (?:SELECT|FROM|WHERE|CREATE|INSERT)\  )
    | (?P<any> [A-Za-z_$*(][\w.$]*+(?:\[[^=]*\]|,\ ?[\w.*]+|:\ [\w.\[\], |]+)*+\)?\ *[-+*/%|&^]{0,2}=
        | [A-Za-z_$.@][\w.$]*+!?[(\[] | @[\w.]+$ | [])]
        | (?:return|raise|yield|await|assert|del|global)\b(?!.*\.$)
        | (?:pass|break|continue|end|fi|done);?$ | (?:if|elif|else|for|while)\b.*:.*[^a-z.,;]$
        | (?<=\s)(?:\S++\ ?){1,3}(?<=[,;])$ | (?<=\s)["'(\[] | (?<=\s)\w+:\ .*,$ | case\ \S+:$
        | (?:-\ )?[a-z][\w.-]*+:(?:\ \S+)?$ )
    )"""
    f"| (?P<section> {SECTION} )",
    re.VERBOSE,
)


def starts_as_code(text: str, start: int, end: int) -> bool:
    """Whether there is a shebang, or the first line past any comments looks like code."""
    if _SHEBANG.match(text, start, end):
        return True
    at = _past_comments(text, start, end)
    return bool(_LINE.match(text[at : min(end, at + WIDTH)].partition("\n")[0].rstrip()))


def is_code_in(language: str) -> Callable[[Sample], bool]:
    """The recogniser of one language, or for "code" of all that have no row of their own."""
    return lambda sample: sample.once(_language) == language


def is_code(text: str) -> bool:
    """Whether a text, which may be a part from the middle of a file, is code in any language."""
    votes = _vote(text)
    return (
        2 * (votes.total() - votes["prose"] - votes["other"] - votes["indented"])
        > votes.total() - votes["indented"]
    )


def _language(sample: Sample) -> Kind | None:
    text, start, end = sample.text, sample.start, sample.end
    if not (sample.has_lines and starts_as_code(text, start, end)) or sample.ends_in_prose:
        return None
    at = _past_comments(text, start, end)
    votes = _vote(text[at : min(end, at + _SAMPLE)])
    marked = sum(votes[language] for language in _VOTERS)
    code = marked + votes["braced"] + votes["any"]
    doubts = 9 * votes["prose"] + 2 * votes["other"] + votes["indented"] // 2
    if votes["fence"] or sample.last_lines[-1].startswith("```"):
        return None
    sure = code + 2 * marked >= max(3, doubts) or marked > 2 + 4 * votes["prose"]
    return _winner(votes) if sure else "code" if _SHEBANG.match(text, start, end) else None


def guess_language(text: str) -> Kind:
    """The language of what is known to be code."""
    at = _past_comments(text, 0, len(text))
    return _winner(_vote(text[at : at + _SAMPLE]))


def _past_comments(text: str, start: int, end: int) -> int:
    preamble = _PREAMBLE.match(text, start, end)
    return preamble.end() if preamble else start


def _vote(sample: str) -> Counter[str]:
    return Counter(map(_looks, first_lines(_NOT_CODE.sub("", sample))))


def _looks(line: str) -> str:
    if line.startswith("```"):
        return "fence"
    if found := _LINE.match(line):
        return str(found.lastgroup)
    return "prose" if is_sentence(line) else "indented" if line[0].isspace() else "other"


def _winner(votes: Counter[str]) -> Kind:
    """Bare assignments and calls are tried as Python, whose scanner turns down what is not."""
    best = max(_VOTERS, key=votes.__getitem__)
    bare = 4 * votes["braced"] <= votes["any"] and not votes["section"]
    return best if votes[best] or bare else "code"
