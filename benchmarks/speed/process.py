"""What a user waits for outside the call: installing, the first run, and starting the command."""

import os
import pty
import shutil
import subprocess
import sys
import tempfile
import termios
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median

import submax
from benchmarks.speed import texts
from benchmarks.speed.bench import RATIO, Bench, figure, timed
from benchmarks.systems import LABELS
from benchmarks.systems.process import PACKAGES, Worker, run, version
from submax.evaluation.report import markdown

SUBMAX = (sys.executable, "-m", "submax")

_HEAVY = ("numba", "onnxruntime")


def startup(bench: Bench) -> Iterator[str]:
    """Starting up, in seconds."""
    with tempfile.TemporaryDirectory() as scratch:
        samples = texts.english(bench.options.data).take(1_000, 8)
        commands = [compress_command(sample, Path(scratch, f"{at}.txt")) for at, sample in enumerate(samples)]
        warm = median(timed(partial(quietly, command))[0] for command in commands[:6])
        environment = _read_only_install(Path(scratch))
        first, shown = timed(partial(_on_terminal, commands[6], environment))
        second, shown_again = timed(partial(_on_terminal, commands[7], environment))
    helping = median(timed(partial(quietly, [*SUBMAX, "--help"]))[0] for _ in range(5))
    imports = quietly([sys.executable, "-X", "importtime", *SUBMAX[1:], "--help"]).stderr
    heavy = (
        " and ".join(name for name in _HEAVY if f" {name}\n" in imports) or "neither Numba nor ONNX Runtime"
    )
    lines = [
        ["`submax compress`, 1k tokens, whole process", figure(warm)],
        [f"`submax --help`, which imports {heavy}", figure(helping)],
        [f"First run from a read-only install: {_notice(shown)}", figure(first)],
        [f"Second run from it: {_notice(shown_again)}", figure(second)],
    ]
    if bench.systems("llmlingua"):
        lines.append(
            ["Loading LLMLingua-2", figure(min(_load_seconds(bench.options.peers) for _ in range(2)))]
        )
    yield markdown(["", "Seconds"], lines)


def install(bench: Bench) -> Iterator[str]:
    """Install size with all dependencies, without models or bytecode."""
    packages = [("submax", sys.executable, "submax")]
    packages += [(LABELS[peer], bench.options.peers, PACKAGES[peer]) for peer in bench.systems(*PACKAGES)]
    lines = [
        [
            label,
            version(python, package),
            figure(int(run(python, "-m", "benchmarks.speed.footprint", package)) / 1e6),
        ]
        for label, python, package in packages
    ]
    yield markdown(["", "Version", "MB"], lines, labels=2)
    if bench.systems("llmlingua"):
        yield f"LLMLingua-2's is with PyTorch {version(bench.options.peers, 'torch')}."


def compress_command(sample: texts.Sample, path: Path) -> list[str]:
    path.write_text(sample.text, "utf-8")
    return [*SUBMAX, "compress", str(path), "-q", sample.query, "--ratio", str(RATIO)]


def quietly(command: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, check=True)


def _load_seconds(python: str) -> float:
    with Worker(python, "llmlingua") as worker:
        return worker.load_seconds


def _read_only_install(scratch: Path) -> dict[str, str]:
    """The environment of a new user whose copy of submax can cache nothing."""
    package = scratch / "site" / "submax"
    shutil.copytree(Path(submax.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    for module in package.rglob("__init__.py"):
        module.with_name("__pycache__").touch()  # a file in the folder's place stops even root
    inherited = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    return inherited | {
        "PYTHONPATH": str(package.parent),
        "HOME": str(scratch),
        "XDG_CACHE_HOME": str(scratch / "cache"),
    }


def _on_terminal(command: list[str], environment: dict[str, str]) -> bytes:
    """What the command shows on standard error when that is a terminal."""
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 120))
    shown = b""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=terminal, env=environment) as process:
        os.close(terminal)
        with suppress(OSError), os.fdopen(screen, "rb", 0) as output:  # Linux ends a terminal with an error
            while part := output.read(65536):
                shown += part
    if process.returncode:
        raise SystemExit(shown.decode(errors="replace"))
    return shown


def _notice(shown: bytes) -> str:
    return "shows its progress" if b"first run" in shown else "shows no first-run progress"
