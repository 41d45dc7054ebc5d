"""Prints the bytes that a distribution and all that it requires take up. Runs in either environment."""

import sys
from importlib import metadata

from packaging.requirements import Requirement


def _needed(requirement: Requirement, seen: set[tuple[str, str]]) -> None:
    distribution = metadata.distribution(requirement.name)
    for extra in ("", *requirement.extras):
        if (distribution.name, extra) not in seen:
            seen.add((distribution.name, extra))
            for other in map(Requirement, distribution.requires or ()):
                if other.marker is None or other.marker.evaluate({"extra": extra}):
                    _needed(other, seen)


def main(package: str) -> None:
    seen: set[tuple[str, str]] = set()
    _needed(Requirement(package), seen)
    paths = {
        file.locate() for name, _ in seen for file in metadata.files(name) or () if file.suffix != ".pyc"
    }
    print(sum(path.stat().st_size for path in paths if path.is_file()))


if __name__ == "__main__":
    main(sys.argv[1])
