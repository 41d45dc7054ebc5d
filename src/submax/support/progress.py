"""Progress bars for long waits."""

import sys
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from tqdm import tqdm


def progress(what: str, total: int | None = None, unit: str = "it") -> "tqdm[NoReturn]":
    """A bar on standard error that shows only on a terminal, and clears itself."""
    from tqdm import tqdm

    return tqdm(desc=f"submax: {what}", total=total, unit=f" {unit}", disable=None, leave=False)


def waiting(what: str) -> "tqdm[NoReturn]":
    """The same for a wait that has no steps."""
    from tqdm import tqdm

    return tqdm(desc=f"submax: {what}", bar_format="{desc}", disable=None, leave=False)


def say(message: str) -> None:
    """A line on standard error, above any bar."""
    from tqdm import tqdm

    tqdm.write(f"submax: {message}", sys.stderr)
