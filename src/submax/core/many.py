"""`Compressor.compress_many`: what goes to a worker, and what comes back."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import repeat, zip_longest
from types import EllipsisType
from typing import NamedTuple

from submax.context import Context, as_documents
from submax.decisions import Decision
from submax.document import Document
from submax.errors import InputError, SubmaxError
from submax.result import Result
from submax.support.parallel import Workers, chunked, spread

Compress = Callable[[list[Document], str | None], Result]
Queries = str | Iterable[str | None] | None


class _Call(NamedTuple):
    documents: list[Document]
    query: str | None


def pair(contexts: Iterable[Context], queries: Queries) -> Iterator[_Call | InputError]:
    """Each context with its query. A fault takes its row's place, to be raised in its turn."""
    if isinstance(contexts, str | bytes | Mapping) or not isinstance(contexts, Iterable):
        raise InputError(f"contexts must be a list or a stream of them, not a {type(contexts).__name__}")
    if isinstance(queries, str) or not isinstance(queries, Iterable):
        return map(_call, contexts, repeat(queries))
    return (_call(*both) for both in zip_longest(contexts, queries, fillvalue=...))


def _call(context: Context | EllipsisType, query: str | EllipsisType | None) -> _Call | InputError:
    if context is ... or query is ...:
        return InputError("contexts and queries differ in number: give one query for each context")
    try:
        return _Call(as_documents(context), query)
    except InputError as error:
        return error


def stream(compress: Compress, calls: Iterator[_Call | InputError], workers: Workers) -> Iterator[Result]:
    """Metadata never travels, as it may not pickle. Nor do the arrays behind `explain`, which are large."""
    sent: deque[_Call] = deque()

    def send(call: _Call | InputError) -> _Call | InputError:
        if isinstance(call, InputError):
            return call
        sent.append(call)
        bare = [d if d.metadata is None else replace(d, metadata=None) for d in call.documents]
        return _Call(bare, call.query)

    outcomes = spread(partial(_attempt, compress), chunked(map(send, calls), _size), workers)
    with closing(outcomes):
        for position, outcome in enumerate(outcomes):
            if isinstance(outcome, SubmaxError):
                outcome.add_note(f"in contexts[{position}]")
                raise outcome
            yield _restore(outcome, compress, sent.popleft())


def _size(call: _Call | InputError) -> int:
    return 0 if isinstance(call, InputError) else sum(len(document.text) for document in call.documents)


def _attempt(compress: Compress, call: _Call | InputError) -> Result | SubmaxError:
    try:
        return call if isinstance(call, InputError) else replace(compress(*call), inputs=(), _explain=list)
    except SubmaxError as error:
        return error


def _restore(result: Result, compress: Compress, call: _Call) -> Result:
    documents = tuple(
        kept
        if (metadata := call.documents[kept.index].metadata) is None
        else replace(kept, metadata=metadata)
        for kept in result.documents
    )
    return replace(
        result,
        documents=documents,
        inputs=tuple(call.documents),
        _explain=partial(_explain_again, compress, call),
    )


def _explain_again(compress: Compress, call: _Call) -> list[Decision]:
    return compress(*call).explain()
