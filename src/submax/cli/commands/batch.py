"""Compress every row of a JSON Lines or Parquet file. Run it again to resume."""

import argparse
import sys
from functools import partial
from pathlib import Path

from submax.cli.flags import add_compressor_flags, add_content_flags, add_size_flags, compressor_from
from submax.errors import InputError
from submax.options import check_size

BAD_ROWS = 3
"""The exit status when the output is complete, but some rows could not be compressed."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="IN", help="a .jsonl or .parquet file")
    parser.add_argument(
        "target", type=Path, metavar="OUT", help="the same rows and format, with added columns"
    )
    parser.add_argument(
        "--overwrite", action="store_true", help="replace OUT even if it is not an earlier output"
    )
    parser.add_argument(
        "--context-column", default="context", metavar="NAME", help="the text to compress (default: context)"
    )
    query = parser.add_mutually_exclusive_group()
    query.add_argument("--query-column", default="query", metavar="NAME", help="its query (default: query)")
    query.add_argument("--no-query", action="store_true", help="compress without queries")
    parser.add_argument(
        "--output-column",
        default="compressed",
        metavar="NAME",
        help="the result, and the prefix of the other added columns (default: compressed)",
    )
    add_size_flags(parser)
    add_content_flags(parser)
    add_compressor_flags(parser)
    parser.add_argument(
        "--workers", type=_count, metavar="N", help="rows at once (default: one for each core)"
    )
    parser.add_argument(
        "--ray", nargs="?", const="", metavar="ADDRESS", help="run on this Ray cluster, or start a local one"
    )


def run(arguments: argparse.Namespace) -> int:
    from submax.batch.output import Output
    from submax.batch.rows import Columns, Job
    from submax.batch.run import Runner, on_cores, run_batch
    from submax.options import as_patterns

    check_size(arguments.ratio, arguments.budget)
    runner: Runner = partial(on_cores, arguments.workers)
    if arguments.ray is not None:
        from submax.batch.cluster import on_ray

        runner = partial(on_ray, arguments.ray, arguments.workers)
    query = None if arguments.no_query else arguments.query_column
    job = Job(
        compressor_from(arguments),
        Columns(arguments.context_column, query, arguments.output_column),
        arguments.ratio,
        arguments.budget,
        as_patterns(arguments.keep),
        arguments.kind,
    )
    output = Output(arguments.target, arguments.overwrite)
    try:
        rows, bad_rows = run_batch(arguments.source, output, job, runner)
    except OSError as error:
        raise InputError(
            f"{' '.join(str(error).split())}: put that right, and run again to resume"
        ) from error
    note = f"; {bad_rows:,} could not be compressed, see {job.columns.added[-1]}" if bad_rows else ""
    print(f"submax: wrote {rows:,} row{'s' * (rows != 1)} to {arguments.target}{note}", file=sys.stderr)
    return BAD_ROWS if bad_rows else 0


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"give a whole number above 0, not {text!r}")
    return int(text)
