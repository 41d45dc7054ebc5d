"""Language models that reply to a prompt."""

from typing import Protocol

from submax.errors import ModelError


class CallError(ModelError):
    """One prompt got no reply, though others may."""


class Reader(Protocol):
    identity: object
    """All that a reply depends on besides the prompt, as JSON data."""
    concurrency: int

    def reply(self, prompt: str) -> str:
        """Raises `CallError` if this call failed, or another `ModelError` if every call would."""
