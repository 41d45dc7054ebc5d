"""Time the whole `submax batch` command on one core and on two, and see that its memory stays level."""

import argparse
import filecmp
import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.generated.facts import fact_rows

_BLOCK = 1000


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: Path


def generate(path: Path, rows: int) -> Path:
    """Ten search results and a query in each row. No two rows are alike."""
    with path.open("w", encoding="utf-8") as file:
        for start in range(0, rows, _BLOCK):
            for number, row in enumerate(fact_rows(min(_BLOCK, rows - start), seed=start), start):
                print(
                    json.dumps({"id": number, "context": row["documents"], "query": row["query"]}), file=file
                )
    if path.suffix == ".parquet":
        import pyarrow.json
        import pyarrow.parquet

        pyarrow.parquet.write_table(pyarrow.json.read_json(path), path)
    return path


def resident(pid: int) -> int:
    """The bytes in memory of a process and all its descendants, with what they share counted once."""
    with suppress(OSError, IndexError):  # it has just ended
        kilobytes = int(Path(f"/proc/{pid}/smaps_rollup").read_text().partition("Pss:")[2].split()[0])
        children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
        return 1024 * kilobytes + sum(map(resident, map(int, children.split())))
    return 0


def measure(source: Path, cores: list[int]) -> Run:
    output = source.with_stem(f"{source.stem}-on-{len(cores)}")
    command = [sys.executable, "-m", "submax", "batch", source, output, "--ratio", "0.2"]
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(command, preexec_fn=lambda: os.sched_setaffinity(0, cores)) as process:
        while process.returncode is None:
            peak = max(peak, resident(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)  # reading the memory slows the run, so it is not read often
    if process.returncode:
        raise SystemExit(f"submax batch exited with {process.returncode}")
    return Run(time.perf_counter() - start, peak / 1e6, output)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.batch", description=__doc__)
    parser.add_argument("--rows", type=int, default=60_000, help="default: %(default)s")
    parser.add_argument(
        "--format", choices=("jsonl", "parquet"), default="jsonl", help="default: %(default)s"
    )
    arguments = parser.parse_args()
    rows, cores = arguments.rows, sorted(os.sched_getaffinity(0))[:2]
    if len(cores) < 2:
        parser.error("this needs two cores")

    with TemporaryDirectory() as folder:
        tiny, quarter, whole = (
            generate(Path(folder, f"{name}.{arguments.format}"), size)
            for name, size in (("tiny", 10), ("quarter", rows // 4), ("whole", rows))
        )
        measure(tiny, cores)  # compiles, and prepares the model
        short, one, two = measure(quarter, cores), measure(whole, cores[:1]), measure(whole, cores)
        same = filecmp.cmp(one.output, two.output, shallow=False)
        print(f"{rows:,} rows, {whole.stat().st_size / 1e6:,.0f} MB of {arguments.format}\n")

    print("| Rows | Cores | Seconds | Rows/s | Peak MB, all processes |\n|---|---|---|---|---|")
    for size, count, run in ((rows, 1, one), (rows, 2, two), (rows // 4, 2, short)):
        print(f"| {size:,} | {count} | {run.seconds:.1f} | {size / run.seconds:,.0f} | {run.megabytes:.0f} |")
    speed_up, growth = one.seconds / two.seconds, two.megabytes / short.megabytes
    print(f"\nTwo cores were {speed_up:.2f} times as fast as one.")
    print(f"Four times the rows took {growth:.2f} times the memory.")
    if not same:
        raise SystemExit("the output on two cores differs from that on one")


if __name__ == "__main__":
    main()
