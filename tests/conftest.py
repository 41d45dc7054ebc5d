import hashlib
import os
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent

# Numba renews a kernel's cache when the kernel's own file changes, but not when a step that it calls does.
_compiled = [
    text for path in sorted(ROOT.glob("src/**/*.py")) if b"submax.jit" in (text := path.read_bytes())
]
_stamp = hashlib.sha256(b"".join(_compiled)).hexdigest()[:16]
os.environ.setdefault("NUMBA_CACHE_DIR", str(ROOT / ".numba_cache" / _stamp))

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def handbook():
    return (ROOT / "examples" / "island.txt").read_text("utf-8")
