"""The promises that can be read off one result, for tests of every kind of input."""

import re

import regex
import toktok

import submax
from submax.context import as_documents

COUNTED = r"(?:(?:\.\.\.  )?# |// )?\[… \d+ [\w ]+ omitted(?:, \d+ like the one above)?\]"
OMITTED = r'"_+omitted(?:_\d+)?": ?\d+'
MARKER = rf"\[…\]|{COUNTED}|\{{{OMITTED}\}},?|{OMITTED},?"


def count(text):
    return toktok.batch_count([re.sub("[\ud800-\udfff]", "\ufffd", text)], "o200k_base")[0]


def heading(document):
    label = [f"[{document.id}]"] * (document.id is not None) + [document.title] * bool(document.title)
    return " ".join(label) + "\n" if label else ""


def assert_promises(context, result, marker=MARKER, count=count):
    """Budget, verbatim, marked cuts, and no needless change. `marker` matches what may stand in a gap."""
    documents = as_documents(context)
    source = "\n\n".join(heading(d) + d.text for d in documents)
    assert result.original_tokens == count(source)
    assert result.tokens == count(result.text) <= result.budget
    if result.original_tokens <= result.budget:
        assert result.text == source
        return
    assert result.documents or not source.strip()

    expected, previous = "", -1
    for kept in result.documents:
        assert kept.index > previous
        _assert_body(documents[kept.index].text, kept, re.compile(rf"\s*(?:(?:{marker})\s*)+"))
        expected = _join(expected, documents[previous + 1 : kept.index], heading(kept) + kept.text)
        previous = kept.index
    assert result.text == _join(expected, documents[previous + 1 :], "")


def _join(before, dropped, after):
    unmarked = any((heading(d) + d.text).strip() for d in dropped) and not before.endswith("[…]")
    return "\n\n".join(part for part in (before, "[…]" * unmarked, after) if part)


def _assert_body(text, kept, gap):
    """The body is the spans in order, with a marker wherever more than white space is missing."""
    boundaries = {0} | {grapheme.end() for grapheme in regex.finditer(r"\X", text)}
    read, written = 0, 0
    for _, start, end in [*kept.spans, (kept.index, len(text), len(text))]:
        assert read <= start <= end
        for edge in (start, end):
            assert edge in boundaries or text[edge - 1].isspace() or text[edge].isspace()
        if text[read:start].strip():
            found = kept.text.find(text[start:end], written) if end > start else len(kept.text)
            while found >= 0 and not gap.fullmatch(kept.text, written, found) and end > start:
                found = kept.text.find(text[start:end], found + 1)
            assert found >= 0, f"no marker before {text[start:end]!r}"
            assert gap.fullmatch(kept.text, written, found)
            written = found
        assert kept.text.startswith(text[start:end], written)
        read, written = end, written + end - start
    assert written == len(kept.text)


def compress(context, query=None, marker=MARKER, **options):
    """`submax.compress`, checked."""
    result = submax.compress(context, query, **options)
    assert_promises(context, result, marker)
    return result
