"""Compress files, or standard input, to standard output."""

import argparse
import json
import sys
from dataclasses import replace

from submax.cli.flags import add_compressor_flags, add_content_flags, add_size_flags, compressor_from
from submax.options import check_size


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="each is a document titled by its name; - is standard input"
    )
    parser.add_argument("-q", "--query", help="what the text will be asked")
    add_size_flags(parser)
    add_content_flags(parser)
    add_compressor_flags(parser)
    parser.add_argument("--json", action="store_true", help="print the whole result as JSON")


def run(arguments: argparse.Namespace) -> int:
    from submax.files import read_documents

    check_size(arguments.ratio, arguments.budget)
    compressor = compressor_from(arguments)
    documents, warnings = read_documents(arguments.files)
    result = compressor.compress(
        documents,
        arguments.query,
        ratio=arguments.ratio,
        budget=arguments.budget,
        keep=arguments.keep,
        kind=arguments.kind,
    )
    result = replace(result, warnings=(*warnings, *result.warnings))
    if arguments.json:
        print(json.dumps(result.to_dict(), ensure_ascii=False, indent=2))
    else:  # a line break could be a token over the budget, so only a terminal gets one
        print(result.text, end="\n" if sys.stdout.isatty() and result.text else "", flush=True)
    for warning in result.warnings:
        print(f"submax: warning: {warning}", file=sys.stderr)
    print(
        f"submax: kept {result.tokens:,} of {result.original_tokens:,} tokens ({result.ratio:.0%})",
        file=sys.stderr,
    )
    return 0
