"""A name for a run, which changes with the input, the settings or the version."""

import hashlib
import re
from pathlib import Path

import submax
from submax.batch.rows import Job


def fingerprint(source: Path, job: Job) -> str:
    with source.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    settings = job.compressor.settings
    # A pattern's own `repr` stops after 200 characters.
    keep = [(rule.pattern, rule.flags) if isinstance(rule, re.Pattern) else rule for rule in job.keep]
    options = vars(job) | {"compressor": settings, "keep": keep}
    paths = [
        Path(value) for value in settings.values() if isinstance(value, str) and Path(value).is_absolute()
    ]
    files = [file for path in paths for file in (path, *sorted(path.rglob("*"))) if file.is_file()]
    digest.update(ascii((submax.__version__, options, [stamp(file) for file in files])).encode())
    return digest.hexdigest()


def stamp(file: Path) -> tuple[int, int]:
    """What changes when a file is written."""
    status = file.stat()
    return status.st_size, status.st_mtime_ns
