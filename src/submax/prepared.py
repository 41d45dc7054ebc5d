"""A context that is split and encoded once, for any number of queries."""

from submax.core import pipeline
from submax.core.pipeline import Job, Request
from submax.errors import InputError
from submax.options import Keep, as_patterns, check_size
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
        query: str | None = None,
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


def checked_request(query: str | None, ratio: float | None, budget: int | None, keep: Keep) -> Request:
    check_size(ratio, budget)
    if not isinstance(query, str | None):
        raise InputError(
            f"the query must be a string or None, not {type(query).__name__}: name ratio= and budget="
        )
    return Request((query or "").strip(), ratio, budget, as_patterns(keep))
