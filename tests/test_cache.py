"""Machine code on disk: never stale, rebuilt when damaged, and usable where nothing can be written."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import submax
from submax.core.jit.functions import Kernel

_PROBE = """
from submax.core.jit import kernel
from submax.helper import value

@kernel
def probe() -> int:
    return value()
"""
_HELPER = "from submax.core.jit import step\n\n@step\ndef value() -> int:\n    return {}\n"
_RUN = "from submax.probe import probe; print(probe(), sum(probe.loaded.stats.cache_misses.values()))"


@pytest.fixture
def package(tmp_path):
    """A copy of the package, with one more kernel, which calls a step in another file."""
    copy = tmp_path / "submax"
    shutil.copytree(Path(submax.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__"))
    (copy / "probe.py").write_text(_PROBE)
    (copy / "helper.py").write_text(_HELPER.format(1))
    return copy


def start(package, prelude="", **variables):
    inherited = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    environment = inherited | {"PYTHONPATH": str(package.parent), "NUMBA_CPU_NAME": "generic"} | variables
    return subprocess.Popen([sys.executable, "-c", prelude + _RUN], env=environment, stdout=subprocess.PIPE)


def outcome(process):
    """The kernel's value, and whether it had to be compiled."""
    value, misses = process.communicate()[0].split()
    return int(value), bool(int(misses))


def test_two_first_runs_compile_once_and_an_edit_elsewhere_replaces_the_code(package):
    assert sorted(map(outcome, [start(package), start(package)])) == [(1, False), (1, True)]
    (package / "helper.py").write_text(_HELPER.format(22))
    assert outcome(start(package)) == (22, True)
    assert len(list(package.rglob("*.nbc"))) == 1


def test_damaged_code_is_rebuilt_and_a_copy_serves_read_only(package, tmp_path):
    outcome(start(package))
    for pattern, size in (("*.nbi", 0), ("*.nbc", 100)):
        os.truncate(next(package.rglob(pattern)), size)
        assert outcome(start(package)) == (1, True)
    moved = shutil.copytree(package, tmp_path / "image" / "submax", copy_function=shutil.copyfile)
    read_only = "import os; os.access = lambda *_, **__: False\n"  # permissions do not bind root
    assert outcome(start(moved, read_only)) == (1, False)


def test_warming_up_loads_every_kernel():
    submax.Compressor("fast").warm_up()
    sources = [path.read_text("utf-8") for path in Path(submax.__file__).parent.rglob("*.py")]
    declared = sum(source.count("\n@kernel\n") for source in sources)
    assert sum(kernel.__module__.startswith("submax.") for kernel in Kernel.all) == declared > 10
    assert all(kernel.loaded for kernel in Kernel.all)
