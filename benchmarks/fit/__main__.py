"""Fit the relevance networks, and write their weights into the source tree."""

import argparse
import json
import re
from functools import cache
from pathlib import Path

from benchmarks.common import add_choice
from benchmarks.fit import stages
from benchmarks.fit.lessons import lessons
from benchmarks.fit.rows import QUESTIONS, SUMMARIES
from benchmarks.fit.training import Recipe, train

WEIGHTS = Path(__file__).parents[2] / "src/submax/core/relevance/networks.json"
RECIPES = {
    "direct": Recipe(hidden=14, decay=1, steps=600),
    "linked": Recipe(hidden=20, decay=0.8, fits=2),
    "bearing": Recipe(hidden=8, decay=0.05),
    "opinion": Recipe(hidden=8, decay=0.2, steps=600),
    "central": Recipe(hidden=6, decay=1, steps=300),
}


def main() -> None:
    flags = argparse.ArgumentParser("python -m benchmarks.fit", description=__doc__)
    flags.add_argument("data", type=Path, help="the folder of data sets")
    add_choice(flags, "--networks", RECIPES)
    flags.add_argument(
        "--without", nargs="+", default=[], choices=QUESTIONS, metavar="SET", help="leave these out"
    )
    arguments = flags.parse_args()
    questions = {name: source for name, source in QUESTIONS.items() if name not in arguments.without}
    load = cache(lambda summaries: lessons(SUMMARIES if summaries else questions, arguments.data))
    networks = json.loads(WEIGHTS.read_bytes())
    for name in (name for name in RECIPES if name in arguments.networks):
        examples = list(getattr(stages, name)(load(name == "central"), networks))
        networks[name] = train(name, examples, RECIPES[name])
        print(f"fitted {name} on {len(examples):,} examples", flush=True)
        save(networks)


def save(networks: stages.Networks) -> None:
    """With a line for each signal."""
    WEIGHTS.write_text(re.sub(r', (?=")', ",\n", json.dumps(networks)) + "\n")


if __name__ == "__main__":
    main()
