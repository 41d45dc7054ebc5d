"""A context that is split and encoded once, for any number of queries."""

from collections.abc import Sequence
from typing import Any

from submax.core import pipeline
from submax.core.jobs import Job, Request
from submax.errors import InputError
from submax.options import Keep, Query, as_patterns, check_size
from submax.result import Result


class Prepared:
    """What `Compressor.prepare` returns. Thread-safe."""

    def __init__(self, job: Job) -> None:
        self._job, self._analysis = job, pipeline.analyse(job)
        self.original_tokens = self._analysis.counted()[0]
        """The tokens of the uncompressed context."""

    def __reduce__(self) -> tuple[type["Prepared"], tuple[Job]]:
        """Compiled code's own arrays cannot be pickled, so a copy works them out again."""
        return Prepared, (self._job,)

    def compress(
        self,
        query: Query = None,
        *,
        ratio: float | None = None,
        budget: int | None = None,
        keep: Keep = (),
    ) -> Result:
        """As `Compressor.compress`, for this context."""
        return pipeline.compress(self._job, checked_request(query, ratio, budget, keep), self._analysis)

    def required_tokens(self, keep: Keep) -> int:
        """The tokens of an output with only what `keep` matches, or 0 if that is nothing."""
        return pipeline.least_tokens(self._job, self._analysis, as_patterns(keep))


def checked_request(query: Query, ratio: float | None, budget: int | None, keep: Keep) -> Request:
    check_size(ratio, budget)
    queries: Sequence[Any] = query if isinstance(query, list | tuple) else [] if query is None else [query]
    for item in queries:
        if not isinstance(item, str):
            raise InputError(
                f"the query must be a string or None, or a list of strings, not {type(item).__name__}: "
                "name ratio= and budget="
            )
    return Request([item.strip() for item in queries if item.strip()], ratio, budget, as_patterns(keep))
