import json
from typing import NamedTuple

import pytest

from submax.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def scores(self):
        """Each ratio's estimates, from a run with --json. The uncompressed prompt is at 1."""
        return {summary["ratio"]: summary["scores"] for summary in json.loads(self.out)["summary"]}


@pytest.fixture
def evaluate(tmp_path, capsys):
    """Run `submax eval` on rows, or on a file's bytes."""

    def run(rows, *flags):
        path = tmp_path / "rows.jsonl"
        path.write_bytes(rows if isinstance(rows, bytes) else "\n".join(map(json.dumps, rows)).encode())
        try:
            status = main(["eval", str(path), "--mode", "fast", "--cache", str(tmp_path / "cache"), *flags])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def towns():
    """Rows whose answer is in the one sentence that shares words with the query."""
    padding = " ".join(f"Cart {number} rolled past a grey barn at dawn." for number in range(20))
    return [
        {
            "id": town,
            "query": f"Which river flows through {town}?",
            "documents": [{"title": None, "text": f"{padding} The river {river} flows through {town}."}],
            "answers": [river],
            "evidence": [f"The river {river} flows through {town}."],
        }
        for town, river in (("Paris", "Seine"), ("London", "Thames"), ("Rome", "Tiber"), ("Cairo", "Nile"))
    ]
