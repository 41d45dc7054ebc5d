"""The flags and the output that the quality and speed commands share."""

import argparse
import lzma
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypeVar

from submax import SubmaxError

Context = TypeVar("Context")


def parser(name: str, description: str | None, sections: Iterable[str]) -> argparse.ArgumentParser:
    flags = argparse.ArgumentParser(prog=f"python -m benchmarks.{name}", description=description)
    flags.add_argument(
        "--data", type=_folder, metavar="FOLDER", help="the data sets (default: generated text only)"
    )
    flags.add_argument(
        "--peers", type=_python, metavar="PYTHON", help="the interpreter of the peers' environment"
    )
    flags.add_argument(
        "--out",
        type=Path,
        default="build/benchmarks",
        metavar="FOLDER",
        help="for tables and plots (default: %(default)s)",
    )
    add_choice(flags, "--sections", sections)
    return flags


def add_choice(flags: argparse.ArgumentParser, flag: str, names: Iterable[str]) -> None:
    """A flag that takes any of `names`, and all by default."""
    names = list(names)
    flags.add_argument(flag, nargs="+", choices=names, default=names, metavar="NAME", help=", ".join(names))


def report(
    name: str,
    sections: Mapping[str, Callable[[Context], Iterator[str]]],
    context: Context,
    arguments: argparse.Namespace,
) -> None:
    """Print each section as it is measured, under the first line of its docstring, and save it too."""
    arguments.out.mkdir(parents=True, exist_ok=True)
    for key in arguments.sections:
        try:
            blocks = list(filter(None, sections[key](context))) or [
                "Not run: its tasks or their data were not given."
            ]
        except SubmaxError as error:
            raise SystemExit(f"{name}: {error}") from error
        text = "\n\n".join([f"## {sections[key].__doc__.splitlines()[0].rstrip('.')}", *blocks])
        (arguments.out / f"{name}-{key}.md").write_text(f"{text}\n", "utf-8")
        print(text, end="\n\n", flush=True)


def novel(data: Path | None) -> str | None:
    """War and Peace, if the data folder has it."""
    path = data and data / "war_and_peace.txt.xz"
    return lzma.decompress(path.read_bytes()).decode() if path and path.exists() else None


def _folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"{text} is not a folder")
    return Path(text)


def _python(text: str) -> str:
    if not shutil.which(text):
        raise argparse.ArgumentTypeError(
            f"{text} is not a program: give the path of the environment's python"
        )
    return text
