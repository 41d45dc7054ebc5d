"""Starting a worker, and talking to it."""

import json
import os
import subprocess
import tempfile
import time
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

ROOT = Path(__file__).parents[2]
PACKAGES = {"textcrusher": "headroom-ai", "llmslim": "llmslim", "llmlingua": "llmlingua"}

_PRIVATE = {
    "DO_NOT_TRACK": "1",
    "HEADROOM_BEACON": "off",
    "HEADROOM_OFFLINE": "1",
    "HEADROOM_TELEMETRY": "off",
    "HEADROOM_UPDATE_CHECK": "off",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_UPDATE_CHECK": "1",
}


class Reply(NamedTuple):
    text: str
    seconds: float
    peak_megabytes: float | None


class Worker:
    """The system `name`, loaded by the interpreter `python`."""

    def __init__(self, python: str, name: str) -> None:
        self._name, self._errors, start = name, tempfile.TemporaryFile(), time.perf_counter()  # noqa: SIM115
        self._process = subprocess.Popen(
            [python, "-m", "benchmarks.systems.worker", name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env=_environment(),
            text=True,
        )
        self._receive()
        self.load_seconds = time.perf_counter() - start

    def compress(self, text: str, query: str | None, ratio: float) -> Reply:
        print(json.dumps([text, query, ratio]), file=self._process.stdin, flush=True)
        return Reply(*self._receive())

    def _receive(self) -> Any:
        if line := self._process.stdout.readline():
            return json.loads(line)
        self._errors.seek(0)
        raise SystemExit(f"{self._name} stopped:\n{self._errors.read().decode(errors='replace')[-2000:]}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._process, self._errors:
            self._process.kill()


def run(python: str, *arguments: str, stdin: str = "") -> str:
    """What `python` prints, with the peers' telemetry and update checks off."""
    done = subprocess.run(
        [python, *arguments], input=stdin, capture_output=True, text=True, env=_environment()
    )
    if done.returncode:
        raise SystemExit(f"{python} failed:\n{done.stderr[-2000:]}")
    return done.stdout


@cache
def version(python: str, package: str) -> str:
    return run(python, "-c", f"import importlib.metadata as m; print(m.version({package!r}))").strip()


def _environment() -> dict[str, str]:
    return os.environ | _PRIVATE | {"PYTHONPATH": str(ROOT)}
