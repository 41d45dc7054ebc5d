"""Fetch and prepare the model, so that every mode works offline and starts at once."""

import argparse
import sys

import submax
from submax.support.hub import hub_home


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--tokenizer", default="o200k_base", metavar="NAME", help="also fetch this Hugging Face tokenizer"
    )


def run(arguments: argparse.Namespace) -> int:
    submax.Compressor("best", arguments.tokenizer).warm_up()
    print(f"submax: ready for offline use, with its cache in {hub_home()}", file=sys.stderr)
    return 0
