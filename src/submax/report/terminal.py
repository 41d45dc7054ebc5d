"""A table with a row for each unit, for `--explain`."""

import re
import textwrap
from collections.abc import Iterator

from submax.decisions import Decision
from submax.report.subject import Explained
from submax.report.words import FIGURES, GAINS, REASONS, SCALE, figure

_HEADER = f"  {'why':8} tokens {' '.join(f'{name:>9}' for name in FIGURES)}  "
_LEAST_TEXT_WIDTH = 30
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_GREEN, _DIM, _PLAIN = "\x1b[32m", "\x1b[2m", "\x1b[0m"


def table(result: Explained, width: int | None = None, colour: bool = False) -> Iterator[str]:
    """The table's lines, wrapped to `width` if there is one, and then what its words mean."""
    decisions, inputs, document = result.explain(), result.inputs, -1
    yield f"{_HEADER}text"
    for decision in decisions:
        if decision.span.document != document and len(inputs) > 1:
            document = decision.span.document
            yield f"\n{_printable(inputs[document].title or f'document {document}')}"
        row = _row(decision, width)
        yield f"{_GREEN if decision.kept else _DIM}{row}{_PLAIN}" if colour else row
    yield ""
    used = {decision.reason for decision in decisions}
    yield from (f"  {reason:8} {meaning}" for reason, meaning in REASONS.items() if reason in used)
    yield ""
    yield from (f"  {gain:9} what a unit earns for {meaning}" for gain, meaning in GAINS.items())
    yield f"  price     what its tokens cost. {SCALE}"


def _row(decision: Decision, width: int | None) -> str:
    gains = " ".join(f"{figure(getattr(decision, name)):>9}" for name in FIGURES)
    text = _printable(decision.text)
    if width:
        lines = textwrap.wrap(text, max(width - len(_HEADER), _LEAST_TEXT_WIDTH))
        text = f"\n{' ' * len(_HEADER)}".join(lines)
    return f"{'+' if decision.kept else '-'} {decision.reason:8} {decision.tokens:6} {gains}  {text}"


def _printable(text: str) -> str:
    """One line, in which nothing can act on the terminal."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], " ".join(text.split()))
