"""`submax.select` on 2,000 units: exact lazy against the full scan, and against other libraries."""

import json
from collections.abc import Iterator
from functools import partial
from statistics import median
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

import submax
from benchmarks.speed.bench import RATIO, Bench, figure, timed
from benchmarks.systems.process import run
from submax.core.selection import arrays
from submax.evaluation.report import markdown

_UNITS, _TERMS, _WIDTH, _PROBLEMS = 2_000, 8_000, 64, 7
_PICKS = int(RATIO * _UNITS)
_SOLVERS = {"lazy": "exact lazy", "full": "full scan", "epsilon": "epsilon-lazy"}


class _Timed(NamedTuple):
    """Median seconds, and the selection on the first problem, which only warms the solver up."""

    solving: float
    call: float
    first: submax.Selection

    @property
    def cells(self) -> list[str]:
        times = (figure(1000 * seconds) for seconds in (self.solving, self.call))
        return [*times, f"{self.first.value:.4g}", f"{self.first.evaluations:,}"]


def solver(bench: Bench) -> Iterator[str]:
    """The solver alone, on 2,000 units."""
    random = np.random.default_rng(0)
    covers = [_sentences(random) for _ in range(_PROBLEMS)]
    problems = [_whole_objective(terms, random) for terms in covers]
    ours = {name: _time([partial(problem, solver=name) for problem in problems]) for name in _SOLVERS}
    lines = [["Whole objective", _SOLVERS[name], *timing.cells] for name, timing in ours.items()]

    cover = _time([partial(submax.select, np.ones(_UNITS), _PICKS, terms=terms) for terms in covers])
    lines.append(["Set cover", _SOLVERS["lazy"], *cover.cells])
    for name, (seconds, chosen) in _peers(bench.options.peers, covers).items():
        covered = len({term for unit in chosen for term in covers[0][unit]})
        lines.append(["Set cover", f"{name}, lazy", "", figure(1000 * seconds), str(covered), ""])
    yield markdown(
        ["Objective", "Solver", "Solving, ms", "Whole call, ms", "Value", "Gains computed"], lines, 2
    )
    yield "The whole call also reads and checks the problem. apricot compiles its kernels on every call."


def _time(problems: list[partial[submax.Selection]]) -> _Timed:
    solve, solving = arrays.solve, []

    def timed_solve(*arguments: object, **options: object) -> object:
        seconds, solution = timed(partial(solve, *arguments, **options))
        solving.append(seconds)
        return solution

    with patch.object(arrays, "solve", timed_solve):
        calls, selections = zip(*map(timed, problems), strict=True)
    return _Timed(median(solving[1:]), median(calls[1:]), selections[0])


def _peers(python: str | None, covers: list[list[list[int]]]) -> dict[str, tuple[float, list[int]]]:
    posed = json.dumps([(terms, _TERMS, _PICKS) for terms in covers])
    return json.loads(run(python, "-m", "benchmarks.speed.solver_peers", stdin=posed)) if python else {}


def _sentences(random: np.random.Generator) -> list[list[int]]:
    """Sets of 4 to 24 terms, drawn by Zipf's law."""
    shares = 1 / np.arange(10, _TERMS + 10)
    drawn = random.choice(_TERMS, (_UNITS, 24), p=shares / shares.sum()).tolist()
    return [sorted(set(terms[: random.integers(4, 25)])) for terms in drawn]


def _whole_objective(terms: list[list[int]], random: np.random.Generator) -> partial[submax.Selection]:
    """With all three terms, each scaled so that the whole input scores 1."""
    weights, costs = submax.Weights(diversity=0.02), 2.0 * np.array(list(map(len, terms)))
    relevance, vectors = random.exponential(size=_UNITS) ** 3, random.normal(size=(_UNITS, _WIDTH))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return partial(
        submax.select,
        costs,
        RATIO * costs.sum(),
        relevance=weights.relevance * relevance / relevance.sum(),
        terms=terms,
        term_weights=np.full(_TERMS, weights.coverage / _TERMS),
        vectors=vectors,
        diversity=weights.diversity / np.linalg.slogdet(np.eye(_WIDTH) + vectors.T @ vectors)[1],
        prices=weights.token_price * costs / costs.sum(),
    )
