"""Offer submax's tools to an agent, as an MCP server on standard input and output."""

import argparse
from pathlib import Path

from submax.cli.flags import add_compressor_flags, compressor_from
from submax.errors import needs_extra


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folders", nargs="*", type=Path, metavar="FOLDER", help="submax_read reads only under these folders"
    )
    add_compressor_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    with needs_extra("mcp"):
        from submax.integrations.mcp import mcp_server
    mcp_server(compressor_from(arguments), arguments.folders).run()
    return 0
