"""Times apricot and submodlib on the set covers that standard input describes. Runs among the peers."""

import json
import sys
import time
from collections.abc import Callable
from statistics import median

import numpy as np
from apricot import MaxCoverageSelection
from scipy.sparse import csr_matrix
from submodlib import SetCoverFunction


def _submodlib(terms: list[list[int]], width: int, picks: int) -> Callable[[], list[int]]:
    sets = list(map(set, terms))

    def solve() -> list[int]:
        chosen = SetCoverFunction(len(sets), sets, width).maximize(picks, "LazyGreedy", show_progress=False)
        return [unit for unit, _ in chosen]

    return solve


def _apricot(terms: list[list[int]], width: int, picks: int) -> Callable[[], list[int]]:
    ids, offsets = np.concatenate(terms), np.cumsum([0, *map(len, terms)])
    matrix = csr_matrix((np.ones(len(ids)), ids, offsets), (len(terms), width))
    return lambda: MaxCoverageSelection(picks, optimizer="lazy").fit(matrix).ranking.tolist()


def main() -> None:
    problems, results = json.load(sys.stdin), {}
    for name, pose, repeats in (("submodlib", _submodlib, len(problems)), ("apricot", _apricot, 3)):
        seconds, chosen = [], []
        for problem in problems[:repeats]:
            solve, start = pose(*problem), time.perf_counter()
            chosen.append(solve())
            seconds.append(time.perf_counter() - start)
        results[name] = median(seconds), chosen[0]
    print(json.dumps(results))


if __name__ == "__main__":
    main()
