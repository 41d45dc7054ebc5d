"""A last look at what was dropped, for records and code in forms that the splitter takes for prose.

Tools return Python's `repr`, XML, a database's table, or a file inside a JSON string. Each shows as a
run of signs. A false alarm only leaves a block whole. Each sign starts with a rare character, for speed.
"""

import re
from collections.abc import Iterator

from submax.options import Every
from submax.result import Result

_RUN_SIGNS, _RUN_CHARACTERS = 6, 500
"""A run is this many signs within this many characters."""
_CHARACTERS_PER_SPACE = 100
"""ASCII with fewer spaces than this allows is base64, or a list of paths or ids."""

_LOG_LINE = re.compile(
    r"\n(?:\W{0,2}[\w/. -]{0,12}\d\d:\d\d:\d\d|.{0,60}?\b(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b).*"
)
_SIGNS = {
    Every.RECORD: re.compile(
        r"""
          :(?<=["']:)\ ?[\\"'\d\[{TFNtfn-]                     # a quoted key
        | \),\s*\((?:["']|[\d.]+,)                             # tuples
        | </\w+>\s*<                                           # elements
        | \n.{0,60}?(?:\||[,;][!-~]|[^\s.:?!](?:\ \ +|\t)\S)   # a line with cells
        """,
        re.VERBOSE,
    ),
    Every.CODE: re.compile(
        r"""
          \n(?:(?<=\{\n)|(?<=\s\}\n)|(?<=\)[:;]\n))            # how statements end
        | \n\ *\d+[→\t]                                        # a line number
        | \n(?:@@\ |---\ a/|\+\+\+\ |[-+](?:[\w\t]|\ \ ))       # a diff
        | \n[ \t]*(?:[\w.]+(?:\ ?=|\()|(?:def|class|import|return)\b)
        """,
        re.VERBOSE,
    ),
}


def loses(result: Result, protected: list[Every], in_json: bool) -> bool:
    """Whether the result dropped what looks like one of the `protected` classes."""
    dropped = "\n".join(("", *_gaps(result)))
    if in_json:
        dropped = dropped.replace("\\r", "\r").replace("\\n", "\n").replace("\\t", "\t")
    dropped = _LOG_LINE.sub("", "\n".join(dropped.splitlines()))
    if dropped.isascii() and (dropped.count(" ") + _RUN_SIGNS) * _CHARACTERS_PER_SPACE < len(dropped):
        return Every.RECORD in protected
    signs = {kind: [sign.start() for sign in _SIGNS[kind].finditer(dropped)] for kind in Every}
    # The classes share some signs, so where one may be dropped, the commoner one decides.
    allowed = max((len(signs[kind]) for kind in Every if kind not in protected), default=0)
    return any(len(signs[kind]) > allowed and _has_run(signs[kind]) for kind in protected)


def _gaps(result: Result) -> Iterator[str]:
    kept = {document.index: document.spans for document in result.documents}
    for index, document in enumerate(result.inputs):
        start = 0
        for span in kept.get(index, ()):
            yield document.text[start : span.start].strip()
            start = span.end
        yield document.text[start:].strip()


def _has_run(signs: list[int]) -> bool:
    return any(
        last - first < _RUN_CHARACTERS for first, last in zip(signs, signs[_RUN_SIGNS - 1 :], strict=False)
    )
