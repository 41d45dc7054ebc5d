"""Putting each trial's text to a reader."""

import re
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial

from submax.evaluation.readers import CallError, Reader
from submax.evaluation.rows import Row
from submax.evaluation.store import Store
from submax.evaluation.trials import Trial
from submax.support.progress import progress

SHORT_ANSWER = (
    "{context}\n\nAnswer from the text above, in as few words as possible.\nQuestion: {query}\nAnswer:"
)
LONG_ANSWER = "{context}\n\nAnswer from the text above.\nQuestion: {query}\nAnswer:"
SUMMARY = "{context}\n\nSummarize the text above, in its own language.\nSummary:"
OWN_QUESTION = "{context}\n\nAnswer what the text above asks, in as few words as possible.\nAnswer:"

_NEXT_LINE = "{context}{query}\n\nWrite the next line of the code above, and nothing else.\nNext line:"
_PARAGRAPH = (
    "{context}\n\nWhich paragraph above does this summarise? Give only its label.\nSummary: {query}\nAnswer:"
)
_TASKS = {  # those of LongBench whose rows do not hold their question
    "lcc": _NEXT_LINE,
    "repobench-p": _NEXT_LINE,
    "passage_count": (
        "{context}\n\nSome paragraphs above are repeated. How many different ones are there? "
        "Give only the number.\nAnswer:"
    ),
    "passage_retrieval_en": _PARAGRAPH,
    "passage_retrieval_zh": _PARAGRAPH,
}
_FIELD = re.compile(r"\{(context|query)\}")


def prompt(row: Row, context: str, template: str | None = None) -> str:
    """`template` with its two fields filled. Other braces, in it or in the text, stay as they are."""
    template = template or _template(row)
    fields = {"context": context, "query": row.query or ""}
    return _FIELD.sub(lambda field: fields[field[1]], template)


def _template(row: Row) -> str:
    if row.task in _TASKS:
        return _TASKS[row.task]
    if row.query:
        return SHORT_ANSWER if row.answers else LONG_ANSWER
    return OWN_QUESTION if row.answers else SUMMARY


def ask(trials: Sequence[Trial], reader: Reader, store: Store, template: str | None = None) -> None:
    """Give each trial a reply or a failure. Equal prompts share a call. Replies are stored at once."""
    waiting = defaultdict(list)
    for trial in trials:
        waiting[prompt(trial.case.row, trial.text, template)].append(trial)
    pool = ThreadPoolExecutor(reader.concurrency)
    try:
        calls = {
            pool.submit(store.remember, [reader.identity, text], partial(reader.reply, text)): askers
            for text, askers in waiting.items()
        }
        with progress("asking the reader", len(calls), "prompts") as bar:
            for call in as_completed(calls):
                for trial in calls[call]:
                    try:
                        trial.reply = call.result()
                    except CallError as error:
                        trial.failure = f"reply not scored, because the call failed: {error}"
                bar.update()
    finally:
        pool.shutdown(cancel_futures=True)
