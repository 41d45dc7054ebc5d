"""Every error that submax raises on purpose."""

from collections.abc import Iterator
from contextlib import contextmanager


class SubmaxError(Exception):
    """The base of all of them. A message is one line that says what to do."""


class InputError(SubmaxError, ValueError):
    """An argument or a file cannot be used as given."""


class BudgetError(InputError):
    """No valid output fits the budget. `least_budget` is the smallest one that would do."""

    def __init__(self, message: str, least_budget: int = 0) -> None:
        super().__init__(message)
        self.least_budget = least_budget


class ModelError(SubmaxError):
    """A model or tokenizer could not be loaded, or returned something unusable."""


class MissingExtraError(SubmaxError, ImportError):
    """A feature's optional dependencies are not installed."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of an extra, so that a missing one names its install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{error.name} is not installed: run `pip install '.[{extra}]'` in your clone of submax"
        ) from error
