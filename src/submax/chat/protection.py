"""What must stay of a block. By default that is all but what is known to be running prose or a log."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate

from submax.chat.calls import ToolCall
from submax.chat.policy import Policy, covers
from submax.chat.purpose import gives_instructions, names_file, reads_file, searches
from submax.decisions import Span
from submax.formats.contents import Stretch, row_of, stretches
from submax.formats.kinds import Content
from submax.formats.paragraphs import LEAST
from submax.options import Every

_FILE_LIKE = re.compile(r"\A---\r?\n|^#{1,6} ", re.MULTILINE)
_HANDLE = re.compile(
    r"""[`_@/.\d] (?:                                                  # a rare character first, for speed
          (?<=`) | (?<=\w[_@])\w                                       # code, a name, an address
        | (?<=[\s(:]/)[\w/.] | (?<=\w/)[\w-]++[/.]\w                   # a link, a path
        | (?<=\w\w\.)[a-z]{2,4}\b                                      # a file's name
        | (?<=[A-Za-z\#]\d)\d\d | (?<=[A-Z]-\d)\d\d | (?<=\d)\d{5} )    # an id
    """,
    re.VERBOSE,
)
"""What a later call may have to quote."""


def what_stays(bodies: list[str], call: ToolCall | None, policy: Policy) -> list[Every | Span] | None:
    """The `keep` for the bodies of a block, or None if they have nothing that may be cut."""
    cuttable = _cuttable(call, bodies[0], policy)
    if not cuttable:
        return None
    keep: list[Every | Span] = [] if Content.CODE in cuttable else [Every.CODE]
    if cuttable >= set(Content):
        return keep
    known = _known(bodies)
    if Content.RECORDS in cuttable:
        return keep + [
            Span(at, *s[:2]) for at, parts in enumerate(known) for s in parts if s.content not in cuttable
        ]
    known = [[stretch for stretch in parts if stretch.content in cuttable] for parts in known]
    if not any(known):
        return None
    keep.append(Every.RECORD)
    for at, (body, parts) in enumerate(zip(bodies, known, strict=True)):
        keep += (Span(at, *span) for span in _around(parts, len(body)))
        keep += (Span(at, *span) for span in (_handles(body, parts) if call else ()))
    return keep


def _cuttable(call: ToolCall | None, text: str, policy: Policy) -> set[Content]:
    """The classes of content that may be cut from the result of `call` or, for None, from a user's text."""
    widenings = {Content.RECORDS: policy.drop_records, Content.CODE: policy.cut_code}
    widened = {content for content, tools in widenings.items() if covers(tools, call)}
    if call is None:
        return {Content.PROSE, Content.LOG, *widened}
    if gives_instructions(call, text):
        return set()
    cuttable = {Content.PROSE, Content.LOG, *widened}
    if Content.CODE not in widened:  # a file is read to be edited, as code is
        if reads_file(call):
            row = row_of(text) if widened else None
            return widened if row and row.content is Content.RECORDS else set()
        if names_file(call) or (not call.name and _FILE_LIKE.search(text)):
            cuttable.remove(Content.PROSE)
    if Content.RECORDS not in widened and searches(call):
        cuttable.remove(Content.LOG)
    return cuttable


def _known(bodies: list[str]) -> list[list[Stretch]]:
    """The known parts of each body. Bodies that are too short to tell by themselves are judged together."""
    known = [list(stretches(body, row_of(body))) if len(body) >= LEAST else [] for body in bodies]
    short = [at for at, body in enumerate(bodies) if len(body) < LEAST]
    text = "\n\n".join(bodies[at] for at in short)
    starts = [0, *accumulate(len(bodies[at]) + 2 for at in short)]
    for start, end, content in stretches(text, row_of(text)) if text else ():
        for k in range(bisect_right(starts, start) - 1, bisect_left(starts, end)):
            span = max(start - starts[k], 0), min(end - starts[k], len(bodies[short[k]]))
            known[short[k]].append(Stretch(*span, content))
    return known


def _around(parts: list[Stretch], size: int) -> Iterator[tuple[int, int]]:
    edges = [0, *(edge for part in parts for edge in part[:2]), size]
    return ((start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end)


def _handles(body: str, parts: list[Stretch]) -> Iterator[tuple[int, int]]:
    prose = (part for part in parts if part.content is Content.PROSE)
    return (handle.span() for part in prose for handle in _HANDLE.finditer(body, part.start, part.end))
