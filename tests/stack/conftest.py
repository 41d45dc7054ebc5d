import json
import subprocess
import sys
import time

import pytest

QUERIES = ["When does the ferry leave?", None, "Where is the doctor?"]


@pytest.fixture(scope="session")
def make_rows(handbook):
    def make(count):
        return [
            {"id": n, "context": f"This is copy {n}. {handbook}", "query": QUERIES[n % 3]}
            for n in range(count)
        ]

    return make


@pytest.fixture(scope="session")
def save():
    def write(path, rows):
        path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), "utf-8")
        return path

    return write


class Run(subprocess.Popen):
    """`submax batch` in a process of its own."""

    def __init__(self, source, target, *flags):
        command = [sys.executable, "-m", "submax", "batch", source, target, *flags]
        super().__init__(command, stderr=subprocess.PIPE, text=True)
        self.journal = target.with_name(f"{target.name}.unfinished") / "journal"

    def rows_done(self):
        return self.journal.read_bytes().count(b"\n") - 1 if self.journal.exists() else 0

    def wait_for_rows(self, rows):
        deadline = time.monotonic() + 240
        while self.rows_done() < rows:
            assert self.poll() is None, self.stderr.read()
            assert time.monotonic() < deadline
            time.sleep(0.02)


@pytest.fixture
def start_batch():
    runs = []

    def start(*arguments):
        runs.append(Run(*arguments))
        return runs[-1]

    yield start
    for run in runs:
        with run:
            run.kill()
