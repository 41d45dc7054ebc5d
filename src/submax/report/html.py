"""The input with its kept and dropped text in place: for the playground, notebooks and `--html`."""

from collections import defaultdict
from collections.abc import Iterator
from html import escape
from importlib.resources import files
from itertools import islice
from pathlib import Path

from submax.decisions import Decision, Span
from submax.report.segments import Segment, segments
from submax.report.subject import Explained
from submax.report.words import GAINS, REASONS, SCALE, figure, summary
from submax.support.unicode import encodable

MOST_PARTS = 20_000
"""Where a view inside another page stops, to keep that page quick: about 250,000 tokens of prose."""

_OPENING = '<!doctype html><html><meta charset="utf-8"><title>submax report</title>'
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = files(__package__).joinpath("view.css").read_text("utf-8")


def view(result: Explained, most_parts: int | None = MOST_PARTS) -> str:
    """A fragment of HTML with its own style, and no script. The user's text is only ever text in it."""
    parts = _parts(result)
    text = "".join(islice(parts, most_parts))
    warnings = list(result.warnings)
    if next(parts, None) is not None:
        warnings.append("only the start is shown: `submax compress --html FILE` writes all of it")
    question = f'<p class="question">Question: <bdi>{escape(result.query)}</bdi></p>' if result.query else ""
    return encodable(
        f'<div class="submax tex2jax_ignore mathjax_ignore"><style>{_STYLE}</style>'
        f"<header><strong>{summary(result).capitalize()}</strong>"
        f"<span>budget {result.budget:,} · <mark>kept</mark> <del>dropped</del></span></header>"
        f'<div class="meter"><div style="width: {result.ratio:.1%}"></div></div>{question}'
        + "".join(f'<p class="warning">{escape(warning)}</p>' for warning in warnings)
        + f'<div class="text" tabindex="0">{text}</div>'
        f"<footer>Point at a sentence, or reach it with Tab, to see why it was kept or dropped. {SCALE}"
        "</footer></div>"
    )


def page(result: Explained) -> str:
    """The whole view, as a file that stands alone."""
    return (
        f'{_OPENING}<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<body style="max-width: 60rem; margin: 1rem auto; color-scheme: light dark; background: Canvas; '
        f'color: CanvasText; --submax-height: calc(100vh - 2rem)">{view(result, None)}</body></html>\n'
    )


def is_page(path: Path) -> bool:
    """Whether a file holds what `page` returned."""
    with path.open("rb") as file:
        return file.read(len(_OPENING)) == _OPENING.encode()


def _parts(result: Explained) -> Iterator[str]:
    decisions: dict[int, list[Decision]] = defaultdict(list)
    for decision in result.explain():
        decisions[decision.span.document].append(decision)
    kept: dict[int, list[Span]] = {document.index: list(document.spans) for document in result.documents}
    for index, document in enumerate(result.inputs):
        title = f"{'' if document.id is None else f'[{document.id}]'} {document.title or ''}".strip()
        if title or index:
            yield f"<h4>{_marked(Segment(title, index in kept, None))}</h4>"
        yield from map(_marked, segments(document.text, kept.get(index, []), decisions[index]))


def _marked(segment: Segment) -> str:
    text, tag = escape(segment.text), "mark" if segment.kept else "del"
    if segment.decision:
        return f'<{tag} tabindex="0" data-why="{escape(_why(segment.decision, segment.kept))}">{text}</{tag}>'
    return f"<{tag}>{text}</{tag}>" if text.strip() else text


def _why(decision: Decision, kept: bool) -> str:
    """`kept` is said of one segment: a unit that was cut has a kept start and a dropped end."""
    verdict = f"{'Kept' if kept else 'Dropped'}: {REASONS[decision.reason]}."
    if decision.reason == "fits":
        return verdict
    gains = ", ".join(f"{figure(getattr(decision, name))} for {meaning}" for name, meaning in GAINS.items())
    return f"{verdict}\nIt earns {gains}. Its {decision.tokens:,} tokens cost {figure(decision.price)}."
