"""The options of `compress_messages`, as flags."""

import argparse

from submax.chat.policy import Policy, Tools


def add_chat_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("chats").add_argument
    add("--ratio", type=float, help="the share of each block's tokens to keep (default: 0.3)")
    add("--budget", type=int, metavar="TOKENS", help="the most tokens that a compressed block may have")
    add(
        "--threshold",
        type=int,
        default=Policy.threshold,
        metavar="TOKENS",
        help="compress only blocks above this (default: %(default)s)",
    )
    add("--floor", type=int, metavar="TOKENS", help="the least that a ratio leaves (default: the threshold)")
    add("--exempt", nargs="+", action="extend", metavar="TOOL", help="pass these tools' results whole")
    for flag, effect in (("--drop-records", "drop JSON records and table rows"), ("--cut-code", "cut code")):
        add(flag, nargs="*", action="extend", metavar="TOOL", help=f"{effect}, for these tools or everywhere")
    add("--cut-user-text", action="store_true", help="also compress user text that has no document tags")
    add("--no-fold", dest="fold", action="store_false", help="keep colour codes, progress frames and padding")
    add("--dedupe", action="store_true", help="refer back to lines that an earlier result still shows")
    add(
        "--window",
        type=int,
        metavar="TOKENS",
        help="cut older results and arguments to fit the prompt to this",
    )


def policy_from(arguments: argparse.Namespace) -> Policy:
    return Policy(
        ratio=arguments.ratio,
        budget=arguments.budget,
        threshold=arguments.threshold,
        floor=arguments.floor,
        exempt=_tools(arguments.exempt),
        drop_records=_tools(arguments.drop_records),
        cut_code=_tools(arguments.cut_code),
        cut_user_text=arguments.cut_user_text,
        fold=arguments.fold,
        dedupe=arguments.dedupe,
        window=arguments.window,
    )


def _tools(names: list[str] | None) -> Tools:
    """A flag that is given with no names applies everywhere."""
    return False if names is None else names or True
