"""What the chat has said so far, which is all that a block's query may depend on."""

from collections import deque

from submax.chat.calls import ToolCall
from submax.chat.parts import Called, Returned, joined

HUMAN_CHARACTERS = 800
CALL_CHARACTERS = 400


class History:
    def __init__(self) -> None:
        self.human = ""
        """What the user wrote, recent first, up to `HUMAN_CHARACTERS`."""
        self._by_id: dict[str, ToolCall] = {}
        self._waiting: deque[ToolCall] = deque()
        self._answered = False
        self._results: set[tuple[str, str]] = set()

    def hear(self, text: str) -> None:
        self.human = f"{ends(text.strip(), HUMAN_CHARACTERS)}\n{self.human}".strip()[:HUMAN_CHARACTERS]

    def note(self, called: Called) -> None:
        if self._answered:  # a new turn, so calls that are still waiting will get no result
            self._waiting.clear()
        self._answered = False
        if called.call.name and called.id:
            self._by_id[called.id] = called.call
        elif called.call.name:
            self._waiting.append(called.call)

    def call_of(self, result: Returned) -> ToolCall | None:
        """The latest call with the result's id or, in formats with no ids, the first that waits for it."""
        self._answered = True
        if call := self._by_id.get(result.call_id):
            return call
        call = next((call for call in self._waiting if result.call.name in ("", call.name)), None)
        if call:
            self._waiting.remove(call)
        return call

    def repeats(self, call: ToolCall, result: Returned) -> bool:
        """Whether the same call gave the same result before. The model then wants all of it."""
        outcome = call.signature, joined(result.slots)
        seen = outcome in self._results
        self._results.add(outcome)
        return seen

    def query_for(self, call: ToolCall) -> str:
        return f"{ends(call.words(), CALL_CHARACTERS)}\n{self.human}"


def ends(text: str, most: int) -> str:
    """The start and the end of a long text, where people put their request."""
    return text if len(text) <= most else f"{text[: most // 2 - 1]}\n{text[-(most // 2) :]}"
