"""The table of kinds: all that submax knows of each kind of text that machines write.

A text that no row recognises is writing, which `writing/flow.py` outlines.
"""

from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from functools import partial
from typing import NamedTuple

from submax.core.jit import Chars
from submax.core.units.outline import Sketch
from submax.core.units.pieces import Gap
from submax.formats.braces import sketch_braces
from submax.formats.csv import find_dialect, is_table, sketch_csv
from submax.formats.diff import is_diff, is_history, sketch_diff
from submax.formats.indented import sketch_indented
from submax.formats.json import looks_like_json, opens_record, sketch_json
from submax.formats.languages import is_code_in
from submax.formats.lines import sketch_lines
from submax.formats.listing import is_listing, sketch_listing
from submax.formats.log import is_log, is_matches, message_spans, sketch_log
from submax.formats.numbered import is_numbered, sketch_numbered
from submax.formats.python import sketch_python
from submax.formats.run import is_run, routine_spans, sketch_run
from submax.formats.samples import Sample


class Content(Enum):
    """What a text holds, which tells a chat whether it may be cut."""

    PROSE = "prose"
    RECORDS = "records"
    CODE = "code"
    LOG = "log"


class Format(NamedTuple):
    """One row of the table."""

    kind: str
    """Its name. Callers can ask for those that `options.Kind` lists."""
    recognise: Callable[[Sample], bool]
    outline: Callable[[str, Chars], Sketch | None]
    """None if the text turns out not to be of this kind."""
    marker: Gap
    """How a cut is marked, where the outliner leaves that at `Gap.LINES`."""
    content: Content
    aliases: str = ""
    """The file extensions and the info words of Markdown fences that name it."""
    fallback: str | None = None
    """The kind to outline the text as if this one fails, or finds only huge units."""
    parts: Callable[[str], Iterable[tuple[int, int]]] | None = None
    """Finds the spans that hold its `content`, where the rest of the text may hold anything."""


def _is_json(sample: Sample) -> bool:
    return looks_like_json(sample.text, sample.start, sample.end)


def _is_broken_json(sample: Sample) -> bool:
    """JSON that is malformed or cut off, but laid out in lines."""
    opens = sample.has_lines and opens_record(sample.text, sample.start, sample.end)
    return opens and not sample.ends_in_prose


def _sketch_table(text: str, _: Chars) -> Sketch:
    return sketch_csv(text, find_dialect(text))


def _braced(language: str, aliases: str = "") -> Format:
    outline = partial(sketch_braces, language=language)
    return Format(
        language, is_code_in(language), outline, Gap.SLASHED, Content.CODE, f"{language} {aliases}", "code"
    )


_OTHER_CODE = """bash bat c c# c++ cc cfg clj clojure cmake cpp cs csharp css cu dart dockerfile elixir erl
    erlang ex exs fish gradle graphql groovy h haskell hcl hpp hs html ini jl json5 jsonc julia kotlin kt
    lua make makefile nix objc perl php pl powershell proto ps1 r rb ruby scala scss sh shell sql svelte
    swift tf toml vue xml yaml yml zig zsh"""

FORMATS = (
    Format("json", _is_json, sketch_json, Gap.RECORDS, Content.RECORDS, "json jsonl ndjson geojson ipynb"),
    Format("broken json", _is_broken_json, sketch_lines, Gap.LINES, Content.RECORDS),
    Format("diff", is_diff, sketch_diff, Gap.DIFF, Content.CODE, "diff patch udiff"),
    Format("history", is_history, sketch_diff, Gap.LINES, Content.RECORDS),
    Format("matches", is_matches, sketch_log, Gap.LINES, Content.RECORDS),
    Format("numbered", is_numbered, sketch_numbered, Gap.CODE, Content.CODE),
    Format("csv", is_table, _sketch_table, Gap.ROWS, Content.RECORDS, "csv tsv", "lines"),
    Format(
        "python",
        is_code_in("python"),
        sketch_python,
        Gap.PYTHON,
        Content.CODE,
        "python python3 py py3 pyi pyw",
        "code",
    ),
    _braced("javascript", "js jsx mjs cjs"),
    _braced("typescript", "ts tsx mts cts"),
    _braced("go", "golang"),
    _braced("rust", "rs"),
    _braced("java"),
    Format("code", is_code_in("code"), sketch_indented, Gap.CODE, Content.CODE, _OTHER_CODE),
    Format("run", is_run, sketch_run, Gap.LINES, Content.LOG, parts=routine_spans),
    Format("log", is_log, sketch_log, Gap.LINES, Content.LOG, "log logs", parts=message_spans),
    Format("listing", is_listing, sketch_listing, Gap.LINES, Content.RECORDS),
    Format("lines", lambda _: False, sketch_lines, Gap.LINES, Content.RECORDS),
)
"""In the order in which they are tried."""

FROM_TOOLS = tuple(row for row in FORMATS if row.kind in ("history", "numbered", "run", "listing"))
"""These may start as writing does, and have lines that look like its tags, labels and questions."""
BY_KIND = {row.kind: row for row in FORMATS}
BY_ALIAS = {alias: row for row in FORMATS for alias in row.aliases.split()}


def recognise(text: str, start: int, end: int, rows: Iterable[Format] = FORMATS) -> Iterator[Format]:
    """The rows that `text[start:end]` may be of, the likeliest first. In doubt there is none."""
    sample = Sample(text, start, end)
    return (row for row in rows if row.recognise(sample))
