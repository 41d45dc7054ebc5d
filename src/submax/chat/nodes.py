"""Reading and changing nested data, whether it is made of dicts or of an SDK's objects."""

import copy
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

Path = tuple[str | int, ...]


class Node:
    """A value and its place. A field that is absent, or of another type, reads as empty."""

    __slots__ = ("path", "value")

    def __init__(self, value: object, path: Path = ()) -> None:
        self.value, self.path = value, path

    def __getitem__(self, name: str) -> "Node":
        value = self.value
        found = value.get(name) if isinstance(value, _MAPPINGS) else getattr(value, name, None)
        return _ABSENT if found is None else Node(found, (*self.path, name))

    def __iter__(self) -> Iterator["Node"]:
        if isinstance(self.value, _LISTS):
            for index, item in enumerate(self.value):
                yield Node(item, (*self.path, index))

    def __bool__(self) -> bool:
        return self is not _ABSENT

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""


_MAPPINGS, _LISTS = (dict, Mapping), (list, tuple)
_ABSENT = Node({})


class New(NamedTuple):
    value: object


Changes = dict[str | int, "Changes | New"]
"""New values, nested as the data that they belong in."""


def as_changes(values: Mapping[Path, object]) -> Changes:
    changes: Changes = {}
    for (*parents, last), value in values.items():
        level: Any = changes
        for key in parents:
            level = level.setdefault(key, {})
        level[last] = New(value)
    return changes


def changed(data: Any, changes: Changes | New | None = None) -> Any:
    """A copy of the containers in `data`, with the changes. An SDK's object is copied only if it changes."""
    if isinstance(changes, New):
        return changes.value
    if isinstance(data, str):
        return data
    inner = changes or {}
    if isinstance(data, dict) or (inner and isinstance(data, Mapping)):
        return {key: changed(item, inner.get(key)) for key, item in data.items()}
    if isinstance(data, _LISTS):
        items = [changed(item, inner.get(index)) for index, item in enumerate(data)]
        return items if isinstance(data, list) else tuple(items)
    if inner:
        data = copy.copy(data)
        for name, change in inner.items():
            setattr(data, str(name), changed(getattr(data, str(name)), change))
    return data
