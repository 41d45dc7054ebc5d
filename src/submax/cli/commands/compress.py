"""Compress files, or standard input, to standard output."""

import argparse
import gc
import json
import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path

from submax.cli.flags import (
    add_compressor_flags,
    add_content_flags,
    add_size_flags,
    as_typed,
    compressor_from,
)
from submax.errors import InputError
from submax.options import check_size
from submax.report.terminal import table
from submax.report.words import summary
from submax.result import Result
from submax.support.garbage import uncollected


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="each is a document titled by its name; - is standard input"
    )
    parser.add_argument(
        "-q",
        "--query",
        type=as_typed,
        action="append",
        help="what the text will be asked; repeat it for several questions",
    )
    parser.add_argument("--encoding", metavar="NAME", help="of text and HTML files (default: detect it)")
    add_size_flags(parser)
    add_content_flags(parser)
    add_compressor_flags(parser)
    parser.add_argument("--json", action="store_true", help="print the whole result as JSON")
    parser.add_argument(
        "--explain", action="store_true", help="print why each unit was kept or dropped, in place of the text"
    )
    parser.add_argument(
        "--html", type=Path, metavar="FILE", help="also write a page that shows what was kept and dropped"
    )


@uncollected()
def run(arguments: argparse.Namespace) -> int:
    from submax.files.read import read_documents

    check_size(arguments.ratio, arguments.budget)
    compressor = compressor_from(arguments)
    documents = read_documents(arguments.files, arguments.encoding)
    result = compressor.compress(
        [replace(document, title=document.title and as_typed(document.title)) for document in documents],
        arguments.query,
        ratio=arguments.ratio,
        budget=arguments.budget,
        keep=arguments.keep,
        kind=arguments.kind,
    )
    if arguments.html:
        _write_page(result, arguments.html)
    _print(result, arguments.json, arguments.explain)
    for warning in result.warnings:
        print(f"submax: warning: {warning}", file=sys.stderr)
    print(f"submax: {summary(result)}", file=sys.stderr)
    gc.freeze()  # or the collector would now look over all that was loaded
    return 0


def _print(result: Result, as_json: bool, explain: bool) -> None:
    terminal = sys.stdout.isatty()
    if as_json:
        print(json.dumps(result.to_dict(explain), ensure_ascii=False, indent=2))
    elif explain:
        width = shutil.get_terminal_size().columns if terminal else None
        print(*table(result, width, colour=terminal and not os.environ.get("NO_COLOR")), sep="\n", flush=True)
    else:  # a line break could be a token over the budget, so only a terminal gets one
        print(result.text, end="\n" if terminal and result.text else "", flush=True)


def _write_page(result: Result, path: Path) -> None:
    """`--html *.txt` is an easy slip, so nothing is written over but an earlier report."""
    from submax.report.html import is_page, page

    try:
        if path.is_file() and path.stat().st_size and not is_page(path):
            raise InputError(f"{path} exists and is not a report of submax: give --html another name")
        path.write_text(page(result), "utf-8")
    except OSError as error:
        raise InputError(f"cannot write {path} ({error.strerror}): check the path") from error
