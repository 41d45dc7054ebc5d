"""One run from the input file to the output file."""

from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from submax import InputError
from submax.batch.fingerprint import fingerprint, stamp
from submax.batch.journal import Journal, journal_for
from submax.batch.output import Output
from submax.batch.rows import Job, Outcome, Record
from submax.batch.tables import Table, check_columns, open_table
from submax.compressor import workers_for
from submax.support.parallel import chunked, forked
from submax.support.progress import progress, say

Chunks = Callable[[], Iterator[list[Record]]]
"""Reads the rows that remain. It pickles, so another process on this machine may call it."""
Run = Callable[[Chunks], Generator[Outcome, None, None]]
"""Runs a job on each row, somewhere, and gives the outcomes in order."""
Runner = Callable[[Job], AbstractContextManager[Run]]


class Summary(NamedTuple):
    rows: int
    bad_rows: int


@contextmanager
def on_cores(workers: int | None, job: Job) -> Iterator[Run]:
    with forked(job, workers_for(job.compressor.settings, workers)) as run:
        yield lambda chunks: run(chunks())


def run_batch(source: Path, output: Output, job: Job, runner: Runner) -> Summary:
    """Compress each row of `source` into `output`. Progress and bad rows go to standard error."""
    table = open_table(source, output.path, job.columns)
    output.check()
    before = stamp(source)
    survey = table.survey()
    check_columns(source, survey, job.columns)
    job.compressor.warm_up()  # so that a model downloads and compiles here, and not in every worker
    # Workers start first, or they would inherit the journal's lock.
    with runner(job) as run, journal_for(output.path.resolve(), fingerprint(source, job)) as journal:
        bad_rows = _fill(journal, survey.rows, lambda done: run(partial(_chunks, table, done)))
        try:
            table.write(journal.outcomes(), journal.draft)
        finally:
            if stamp(source) != before:
                journal.clear()
                raise InputError(f"{source} changed during the run: run again once it is complete")
        output.check()
        output.restrict(journal.draft, source)
    return Summary(survey.rows, bad_rows)


def _chunks(table: Table, done: int) -> Iterator[list[Record]]:
    return chunked(islice(table.rows(), done, None), lambda record: record.characters())


def _fill(journal: Journal, rows: int, start: Callable[[int], Generator[Outcome, None, None]]) -> int:
    """Add the rows that the journal lacks, and count the bad ones among all."""
    was_bad = Counter(_report(outcome) for outcome in journal.outcomes())
    done = was_bad.total()
    if journal.restarted:
        say("the input, settings or version changed since the unfinished run, so this one starts again")
    elif done:
        say(f"resuming after {done:,} of {rows:,} rows")
    if done < rows:
        with closing(start(done)) as outcomes, progress("compressing", rows, "rows") as bar:
            bar.n = bar.last_print_n = bar.initial = done
            for outcome in outcomes:
                journal.append(outcome)
                was_bad[_report(outcome)] += 1
                bar.update()
    return was_bad[True]


def _report(outcome: Outcome) -> bool:
    if outcome.error:
        say(f"row {outcome.number}: {outcome.error}")
    return bool(outcome.error)
