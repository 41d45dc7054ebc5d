"""Compile the code and fetch the model now, so that later runs start at once and need no network."""

import argparse
import sys
from typing import get_args

import submax
from submax.options import Mode
from submax.support.hub import hub_home


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--mode",
        choices=get_args(Mode),
        default="best",
        help="get only what this mode needs: fast fetches no model (default: best, which serves every mode)",
    )
    parser.add_argument(
        "--tokenizer", default="o200k_base", metavar="NAME", help="also fetch this Hugging Face tokenizer"
    )


def run(arguments: argparse.Namespace) -> int:
    submax.Compressor(arguments.mode, arguments.tokenizer).warm_up()
    ready = "in fast mode" if arguments.mode == "fast" else f"with the model's vectors in {hub_home()}"
    print(f"submax: ready for offline use, {ready}", file=sys.stderr)
    return 0
