"""What the user should know about how a file was read."""

from collections import Counter

from submax.errors import InputError


class Notes:
    """The warnings and errors of one file, each of which starts with the file's name."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._remarks: list[str] = []
        self._unread: Counter[str] = Counter()

    def error(self, remark: str) -> InputError:
        return InputError(f"{self.name} {remark}")

    def warn(self, remark: str) -> None:
        self._remarks.append(remark)

    def unread(self, thing: str, description: str = "") -> str:
        """Count something that is not text, such as an image, and return the mark that takes its place."""
        self._unread[thing] += 1
        description = " ".join(description.split())
        return f"[{thing}: {description}]" if description else f"[{thing}]"

    def warnings(self) -> tuple[str, ...]:
        unread = [
            f"has {count:,} {thing}{'s' * (count > 1)} that could not be read, marked [{thing}]"
            for thing, count in self._unread.items()
        ]
        return tuple(f"{self.name} {remark}" for remark in self._remarks + unread)
