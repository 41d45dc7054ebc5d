"""Measure what compression costs on your own labelled rows."""

import argparse
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from submax.cli.flags import add_compressor_flags, add_content_flags, compressor_from, pattern
from submax.errors import InputError
from submax.options import check_size
from submax.support.hub import hub_home

if TYPE_CHECKING:
    from submax import Compressor
    from submax.evaluation.readers import Reader
    from submax.evaluation.trials import Case, Trial

_READER_FLAGS = ("endpoint", "prompt", "answer_regex", "bertscore")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "file", metavar="FILE", help="JSON Lines, or a HotpotQA, SQuAD or LongBench file; - is standard input"
    )
    add("--ratios", type=_ratios, default="0.2,0.3,0.5", metavar="R,...", help="default: %(default)s")
    add("--rows", type=_positive, metavar="N", help="use a fixed random sample of N rows")
    add("--json", action="store_true", help="print JSON, with each row's result, in place of the table")
    add("--plot", type=_picture, metavar="FILE", help="draw quality against tokens: .png, .svg or .pdf")
    add_content_flags(parser)
    add_compressor_flags(parser)

    add = parser.add_argument_group("a reader, to grade replies as well as retention").add_argument
    add("--reader", metavar="MODEL", help="a model at --endpoint, or else a Hugging Face model to run here")
    add("--endpoint", metavar="URL", help="an OpenAI-compatible API; its key is read from SUBMAX_READER_KEY")
    add("--request", type=_object, default={}, metavar="JSON", help="more fields for each call to it")
    add("--concurrency", type=_positive, default=4, metavar="N", help="calls to it at once (default: 4)")
    add("--reply-tokens", type=_positive, default=256, metavar="N", help="for a local reader (default: 256)")
    add("--prompt", type=_template, metavar="TEXT", help="your own prompt, with {context} and {query}")
    add("--answer-regex", type=pattern, metavar="REGEX", help="its last match in a reply is the answer")
    add(
        "--bertscore", metavar="MODEL", help="also BERTScore, with an encoder such as FacebookAI/roberta-base"
    )
    add("--cache", type=Path, metavar="FILE", help="where replies are kept (default: beside the model)")


def run(arguments: argparse.Namespace) -> int:
    from submax.evaluation import report
    from submax.evaluation.summary import summarise
    from submax.evaluation.trials import run_trials, uncompressed

    for ratio in arguments.ratios:
        check_size(ratio, None)
    if arguments.plot:  # a missing extra must show before the long part
        from submax.evaluation.plot import plot_measures
    compressor = compressor_from(arguments)
    cases, read = _cases(arguments, compressor), _reading(arguments)
    trials = uncompressed(cases)
    if not arguments.reader and not any(trial.marks for trial in trials):
        raise InputError(
            f"no row of {arguments.file} has 'evidence', a 'summary', or 'answers' that its text holds: "
            "add them, or add --reader"
        )

    def compress(case: "Case", ratio: float) -> str:
        row = case.row
        return compressor.compress(
            row.documents, row.query, ratio=ratio, keep=arguments.keep, kind=arguments.kind
        ).text

    trials += run_trials(cases, f"submax {compressor.settings['mode']}", compress, arguments.ratios)
    read(trials)
    summaries = summarise(trials)
    print(report.as_json(summaries, trials) if arguments.json else report.as_table(summaries), flush=True)
    for line in report.failures(trials):
        print(f"submax: {line}", file=sys.stderr)
    if arguments.plot:
        plot_measures(summaries, arguments.plot)
    return int(any(trial.failure for trial in trials))


def _cases(arguments: argparse.Namespace, compressor: "Compressor") -> list["Case"]:
    from submax.evaluation.loading import read_rows
    from submax.evaluation.rows import shuffled
    from submax.evaluation.trials import Case

    rows = read_rows(arguments.file)
    return [Case(row, compressor) for row in (shuffled(rows)[: arguments.rows] if arguments.rows else rows)]


def _reading(arguments: argparse.Namespace) -> Callable[[list["Trial"]], None]:
    """The step that asks the reader and grades it. What can fail early does so here."""
    if not arguments.reader:
        if flag := next((flag for flag in _READER_FLAGS if getattr(arguments, flag)), None):
            raise InputError(f"--{flag.replace('_', '-')} needs a reader: add --reader MODEL")
        return lambda trials: None
    from submax.evaluation.asking import ask
    from submax.evaluation.grading import grade
    from submax.evaluation.store import Store

    reader, store = _reader(arguments), Store(arguments.cache or hub_home() / "replies.sqlite")
    if arguments.bertscore:
        from submax.evaluation.bertscore import BertScore

        bertscore = BertScore(arguments.bertscore)

    def read(trials: list["Trial"]) -> None:
        ask(trials, reader, store, arguments.prompt)
        if store.reused:
            print(f"submax: reused {store.reused:,} replies from {store.path}", file=sys.stderr)
        grade(trials, arguments.answer_regex)
        if arguments.bertscore:
            bertscore.grade(trials)

    return read


def _reader(arguments: argparse.Namespace) -> "Reader":
    if arguments.endpoint:
        from submax.evaluation.readers.endpoint import EndpointReader

        return EndpointReader(arguments.reader, arguments.endpoint, arguments.request, arguments.concurrency)
    from submax.evaluation.readers.local import LocalReader

    return LocalReader(arguments.reader, arguments.reply_tokens)


def _ratios(text: str) -> list[float]:
    try:
        return sorted({float(ratio) for ratio in text.split(",")})
    except ValueError as error:
        raise argparse.ArgumentTypeError("give shares with commas between them, such as 0.1,0.3") from error


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"give a whole number above 0, not {text!r}")
    return int(text)


def _picture(text: str) -> Path:
    if Path(text).suffix.lower() not in (".png", ".svg", ".pdf") or not Path(text).parent.is_dir():
        raise argparse.ArgumentTypeError("give a .png, .svg or .pdf file in a folder that exists")
    return Path(text)


def _object(text: str) -> dict[str, Any]:
    try:
        return {**json.loads(text)}
    except (TypeError, ValueError) as error:
        raise argparse.ArgumentTypeError("""give a JSON object, such as '{"temperature": 1}'""") from error


def _template(text: str) -> str:
    if "{context}" not in text:
        raise argparse.ArgumentTypeError("put {context} where the compressed text goes")
    return text
