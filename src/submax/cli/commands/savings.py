"""Replay your own chats, and print what each setting would have saved."""

import argparse
from pathlib import Path

from submax.cli.chat_flags import add_chat_flags, policy_from
from submax.cli.flags import add_compressor_flags, compressor_from


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "logs",
        nargs="+",
        type=Path,
        metavar="LOG",
        help="JSON Lines: a chat on each line, or a message on each",
    )
    add_compressor_flags(parser)
    add_chat_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    from submax.savings.logs import read_chats
    from submax.savings.report import report

    policy = policy_from(arguments)
    chats = (chat for path in arguments.logs for chat in read_chats(path))
    print(report(chats, compressor_from(arguments), policy))
    return 0
