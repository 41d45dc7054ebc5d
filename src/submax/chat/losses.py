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

_LEVELS = ("TRACE", "DEBUG", "INFO", "WARN", "WARNING", "ERROR", "FATAL")
_LOG_LINE = re.compile(
    rf"\n(?:\W{{0,2}}[\w/. -]{{0,12}}\d\d:\d\d:\d\d|.{{0,60}}?\b(?:{'|'.join(_LEVELS)})\b).*"
)
_TIME = re.compile(r":\d\d:")
_CELL_EDGES = (
    re.compile(r"""[|,;\t](?:(?<=\|)|(?<=[,;])[!-~]|(?<=[^\s.:?!]\t)\S).*"""),
    re.compile(r"  (?<=[^\s.:?!]  ) *+\S.*"),
)
_FIRST_CELL = 62
"""A line has cells if one ends within this many characters."""
_SIGNS = {
    Every.RECORD: re.compile(
        r"""
          :(?<=["']:)\ ?[\\"'\d\[{TFNtfn-]                     # a quoted key
        | \),\s*\((?:["']|[\d.]+,)                             # tuples
        | </\w+>\s*<                                           # elements
        """,
        re.VERBOSE,
    ),
    Every.CODE: re.compile(
        r"""
          \n(?:(?<=\{\n)|(?<=\s\}\n)|(?<=\)[:;]\n))            # how statements end
        | \n\ *\d+[→\t]                                        # a line number
        | \n(?:@@\ |---\ a/|\+\+\+\ |[-+](?:[\w\t]|\ \ ))       # a diff
        | \n[ \t]*+(?:[\w.]++(?:\ ?=|\()|(?:def|class|import|return)\b)
        """,
        re.VERBOSE,
    ),
}


def loses(result: Result, protected: list[Every], in_json: bool) -> bool:
    """Whether the result dropped what looks like one of the `protected` classes."""
    dropped = "\n".join(("", *_gaps(result)))
    if in_json:
        dropped = dropped.replace("\\r", "\r").replace("\\n", "\n").replace("\\t", "\t")
    dropped = "\n".join(dropped.splitlines())
    if _TIME.search(dropped) or any(level in dropped for level in _LEVELS):
        dropped = _LOG_LINE.sub("", dropped)
    if dropped.isascii() and (dropped.count(" ") + _RUN_SIGNS) * _CHARACTERS_PER_SPACE < len(dropped):
        return Every.RECORD in protected
    signs = {kind: [sign.start() for sign in _SIGNS[kind].finditer(dropped)] for kind in Every}
    signs[Every.RECORD] = sorted({*signs[Every.RECORD], *_lines_with_cells(dropped)})
    # The classes share some signs, so where one may be dropped, the commoner one decides.
    allowed = max((len(signs[kind]) for kind in Every if kind not in protected), default=0)
    return any(len(signs[kind]) > allowed and _has_run(signs[kind]) for kind in protected)


def _lines_with_cells(text: str) -> Iterator[int]:
    for edge in (edge.start() for pattern in _CELL_EDGES for edge in pattern.finditer(text)):
        if (line := text.rfind("\n", max(edge - _FIRST_CELL, 0), edge)) >= 0:
            yield line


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
