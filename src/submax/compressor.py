"""The library's front door."""

from pathlib import Path

from submax.document import Context
from submax.engine import Engine
from submax.models.protocols import Encoder, Reranker
from submax.options import Kind, Mode, Solver, Weights
from submax.prepared import Prepared
from submax.result import Result
from submax.text.tokens import Tokenizer, counter
from submax.units.keep import Keep


class Compressor:
    """Settings to compress with. One compressor serves any number of calls and threads.

    Args:
        mode: `fast` needs no model. `balanced` adds pretrained word vectors. `best` also re-scores
            a shortlist with a transformer.
        tokenizer: What budgets are counted in: `o200k_base`, `cl100k_base`, a Hugging Face tokenizer
            (a name, a path or the object), or a function from a text to its number of tokens.
        weights: The objective's weights. By default `Weights.QUERY`, or `Weights.NO_QUERY` with no query.
        solver: `lazy` and `full` choose the same units. `epsilon` is the paper's approximate form.
        encoder: Your own sentence encoder, in place of the built-in model. It encodes every unit.
        reranker: Your own cross-encoder, to re-score the shortlist.
        model: A folder with a BERT-style ONNX model and its `tokenizer.json`, in place of the download.
    """

    def __init__(
        self,
        mode: Mode = "balanced",
        tokenizer: Tokenizer = "o200k_base",
        *,
        weights: Weights | None = None,
        solver: Solver = "lazy",
        encoder: Encoder | None = None,
        reranker: Reranker | None = None,
        model: str | Path | None = None,
    ) -> None:
        folder = None if model is None else Path(model).resolve()
        self._engine = Engine(mode, counter(tokenizer), weights, solver, encoder, reranker, folder)

    def compress(
        self,
        context: Context,
        query: str | None = None,
        *,
        ratio: float | None = None,
        budget: int | None = None,
        keep: Keep = (),
        kind: Kind | None = None,
    ) -> Result:
        """Keep what matters most in `context`, verbatim, within a token budget.

        Args:
            context: A string, or a list of strings, `Document`s or mappings with a document's keys.
            query: What the text will be asked. It is not part of the output.
            ratio: The share of tokens to keep. With neither this nor `budget`: 30%, but at least 256 tokens.
            budget: The most tokens that the output may have, titles and gap markers included.
            keep: Strings and compiled patterns. A unit that matches one is always kept.
            kind: What kind of text this is. By default it is recognised from the content.

        Raises:
            BudgetError: No valid output fits. The error names the least budget that would do.
        """
        return Prepared(self._engine, context, kind).compress(query, ratio=ratio, budget=budget, keep=keep)

    def prepare(self, context: Context, *, kind: Kind | None = None) -> Prepared:
        """Split and encode a context now, to compress it for many queries."""
        prepared = Prepared(self._engine, context, kind)
        prepared._analyse()
        return prepared

    def count(self, text: str) -> int:
        """The tokens in `text`, as budgets count them."""
        return self._engine.count([text])[0]

    def warm_up(self) -> None:
        """Load the models and compiled code now, so that the first real call does not wait for them."""
        for query in ("Which call waits?", None):
            self.compress("Models load once. No later call waits for them. " * 4, query, ratio=0.6)


def compress(
    context: Context,
    query: str | None = None,
    *,
    ratio: float | None = None,
    budget: int | None = None,
    keep: Keep = (),
    kind: Kind | None = None,
    mode: Mode = "balanced",
    tokenizer: Tokenizer = "o200k_base",
    weights: Weights | None = None,
    solver: Solver = "lazy",
    encoder: Encoder | None = None,
    reranker: Reranker | None = None,
    model: str | Path | None = None,
) -> Result:
    """`Compressor(...).compress(...)` in one call. Models stay loaded between calls."""
    compressor = Compressor(
        mode, tokenizer, weights=weights, solver=solver, encoder=encoder, reranker=reranker, model=model
    )
    return compressor.compress(context, query, ratio=ratio, budget=budget, keep=keep, kind=kind)
