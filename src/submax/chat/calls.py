"""A model's call of a tool, in the same terms whatever the provider."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any


@dataclass(frozen=True)
class ToolCall:
    """What a function given as `exempt` receives."""

    name: str
    """The tool's name. In a namespace it is `namespace.name`. It is empty if the request does not say."""
    arguments: dict[str, Any]
    """The parsed arguments. Free text, and anything else that is no JSON object, is under `"input"`."""
    namespace: str = ""
    caller: str = ""
    """The type of the program that made the call and will read its result. Empty if the model made it."""

    @property
    def short_name(self) -> str:
        """The name without its namespace."""
        return self.name.removeprefix(f"{self.namespace}.")

    @cached_property
    def signature(self) -> str:
        """Equal for equal calls, whatever the spacing of their arguments and the order of their keys."""
        return json.dumps([self.name, self.caller, self.arguments], sort_keys=True, default=str)

    def words(self) -> str:
        """The tool's name and the values of its arguments, as a query."""
        return " ".join((self.short_name.replace("_", " "), *values(self.arguments)))


def tool_call(name: str, arguments: object, namespace: str = "", caller: str = "") -> ToolCall:
    """A call from its fields as providers send them."""
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):  # a model can write anything here
            arguments = json.loads(arguments)
    parsed = arguments if isinstance(arguments, dict) else {"input": arguments} if arguments else {}
    full_name = f"{namespace}.{name}" if namespace else name
    return ToolCall(full_name, parsed, namespace, "" if caller == "direct" else caller)


def values(data: object) -> Iterator[str]:
    """The strings and numbers in JSON data. Keys are sorted, as a store of chats may not keep their order."""
    if isinstance(data, dict):
        data = [data[key] for key in sorted(data)]
    if isinstance(data, list | tuple):
        for item in data:
            yield from values(item)
    elif isinstance(data, str | int | float) and not isinstance(data, bool):
        yield str(data)
