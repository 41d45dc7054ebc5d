"""The command line. A command's module imports what is slow only when the command runs."""

import argparse
import atexit
import errno
import gc
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from submax import SubmaxError, __version__
from submax.cli import commands

_UNWRITABLE = {
    errno.ENOSPC: "the disk is full: free some space, or write elsewhere",
    errno.EBADF: "standard output is closed: send it to a file, or to /dev/null",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"submax: {message} (see `{self.prog} --help`)\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="submax", description="Keep the sentences that matter, inside a hard token budget.")
    parser.add_argument("--version", action="version", version=f"submax {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for _, name, _ in pkgutil.iter_modules(commands.__path__):
        module = import_module(f"{commands.__name__}.{name}")
        command = subparsers.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.configure(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    atexit.register(gc.freeze)  # or exit would spend a third of a second tidying Numba's objects away
    gc.set_threshold(100_000)  # and the start a tenth looking through them
    arguments = _parser().parse_args(argv)
    # Python has None for a closed stream. Messages may be lost, but a command that prints a result must fail.
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except SubmaxError as error:
        print(f"submax: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as after `| head`
        _discard_output()
        return 141
    except OSError as error:
        if error.errno not in _UNWRITABLE:
            raise
        _discard_output()
        print(f"submax: {_UNWRITABLE[error.errno]}", file=sys.stderr)
        return 1
    return status


def _discard_output() -> None:
    """Otherwise Python would try to write it again on exit, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
