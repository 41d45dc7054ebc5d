"""Fit the three relevance networks, and write their weights into the source tree."""

import argparse
import json
from pathlib import Path

import numpy as np

from benchmarks.fit import lessons
from benchmarks.fit.training import train
from submax.core.relevance.central import describe_centrality
from submax.core.relevance.direct import match_directly
from submax.core.relevance.links import follow_links
from submax.core.relevance.networks import Network, as_layers, judge
from submax.core.relevance.query import read_query
from submax.core.relevance.signals import DIRECT
from submax.core.text.alphabet import code_points

WEIGHTS = Path(__file__).parents[2] / "src/submax/core/relevance/networks.json"


def _matrix(signals: np.ndarray) -> np.ndarray:
    return signals.view(np.float32).reshape(len(signals), -1)


def fit_query(questions: list[lessons.Lesson]) -> dict[str, Network]:
    queries = [read_query(code_points(lesson.query), lesson.features, lesson.model) for lesson in questions]
    described = [
        match_directly(lesson.features, query) for lesson, query in zip(questions, queries, strict=True)
    ]
    direct = train(questions, [_matrix(signals)[:, : len(DIRECT)] for signals, _ in described], 8, 3e-4)
    for lesson, query, (signals, matches) in zip(questions, queries, described, strict=True):
        logits = judge(as_layers(direct), signals, lesson.features.units)
        follow_links(lesson.features, query, matches, logits, signals)
    return {
        "direct": direct,
        "linked": train(questions, [_matrix(signals) for signals, _ in described], 24, 3e-4),
    }


def fit_central(summaries: list[lessons.Lesson]) -> Network:
    """The network learns worth per word, so each piece's length is an offset."""
    signals = [_matrix(describe_centrality(lesson.features, lesson.documents)) for lesson in summaries]
    lengths = [np.log(np.diff(lesson.features.words.tokens.offsets) + 0.1) for lesson in summaries]
    return train(summaries, signals, 8, 1e-4, lengths)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.fit", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    data = parser.parse_args().data
    networks = fit_query(lessons.questions(data)) | {"central": fit_central(lessons.summaries(data))}
    rounded = {
        name: {field: part.astype(float).round(3).tolist() for field, part in network._asdict().items()}
        for name, network in networks.items()
    }
    WEIGHTS.write_text(json.dumps(rounded).replace("], ", "],\n") + "\n")


if __name__ == "__main__":
    main()
