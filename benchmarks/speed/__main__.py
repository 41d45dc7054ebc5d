"""Time submax beside its peers, on text that no process has seen, and print Markdown tables."""

import os
import platform
import re
import sys
from pathlib import Path

from benchmarks.common import add_choice, parser, report
from benchmarks.speed.bench import Bench
from benchmarks.speed.documents import documents
from benchmarks.speed.interfaces import interfaces
from benchmarks.speed.library import kinds, memory, prepared, prose, scaling
from benchmarks.speed.process import SUBMAX, install, quietly, startup
from benchmarks.speed.solver import solver
from benchmarks.systems import MODES, PEERS
from submax.options import DEFAULT_MODE

_ALL = (documents, prose, memory, kinds, scaling, prepared, solver, interfaces, startup, install)
_SECTIONS = {section.__name__: section for section in _ALL}
_SIZES = [1_000, 10_000, 100_000, 1_000_000]


def main() -> None:
    flags = parser("speed", __doc__, _SECTIONS)
    add = flags.add_argument
    add(
        "--sizes",
        nargs="+",
        type=int,
        choices=_SIZES,
        default=_SIZES,
        metavar="TOKENS",
        help="of %(choices)s",
    )
    add(
        "--mode", choices=MODES, default=DEFAULT_MODE, help="where a section times one (default: %(default)s)"
    )
    add_choice(flags, "--systems", (*MODES, "chunks", "hybrid", *PEERS))
    add(
        "--text",
        nargs="+",
        type=Path,
        default=[],
        metavar="FILE",
        help="your own texts, to time among the kinds",
    )
    add("--slow-peer", action="store_true", help="really run LLMLingua-2 on 100k tokens; takes minutes")
    arguments = flags.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process timed would parse its libraries anew
    quietly([*SUBMAX, "download"])  # so that no timed process compiles, or counts the compiler's memory
    print(f"{_processor()}, {os.cpu_count()} cores, {platform.system()}, Python {sys.version.split()[0]}\n")
    report("speed", _SECTIONS, Bench(arguments), arguments)


def _processor() -> str:
    details = Path("/proc/cpuinfo")
    names = re.findall(r"model name\s*: (.*)", details.read_text()) if details.exists() else []
    return names[0] if names else platform.machine()


if __name__ == "__main__":
    main()
