"""One setting, applied to chats turn by turn."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from submax.chat.chats import ChatCompressor
from submax.chat.entries import Entry, Role, tokens_by_role
from submax.chat.nodes import Node
from submax.chat.parts import Called
from submax.chat.request import read_request
from submax.chat.walk import Walk
from submax.savings.blind import holds, quotes

CACHE_READ, CACHE_WRITE = 0.1, 1.25
"""The price of a token, against plain input, in and past the prefix that the last prompt shared."""


@dataclass
class Replay:
    chats: ChatCompressor
    prompts: int = 0
    tokens: Counter[Role] = field(default_factory=Counter)
    """Summed over all the prompts."""
    bill: float = 0.0
    longest: int = 0
    quoting_turns: int = 0
    blind_turns: int = 0
    unknown_messages: int = 0
    failures: list[Exception] = field(default_factory=list)

    def add(self, chat: Mapping[str, Any]) -> None:
        request = read_request(chat)._replace(drops_thinking=True)
        walk = Walk(self.chats.compressor, self.chats.policy, self.chats.cache, request)
        entries, by_role, sent = walk.prompt.entries, Counter[Role](), 0
        for first_changed, reply in walk.turns(Node(chat)[request.field]):
            if not reply:  # the log ends with a prompt that was never answered
                break
            if first_changed < sent:
                by_role = tokens_by_role(entries[: (sent := first_changed)])
            cached = by_role.total()
            by_role += tokens_by_role(entries[sent:])
            sent = len(entries)
            self.prompts += 1
            self.tokens += by_role
            self.bill += CACHE_READ * cached + CACHE_WRITE * (by_role.total() - cached)
            self.longest = max(self.longest, by_role.total())
            self._check_sight(entries, [part for part in reply if isinstance(part, Called)])
        self.unknown_messages += walk.unknown
        self.failures += walk.failures

    def _check_sight(self, entries: list[Entry], calls: list[Called]) -> None:
        quoted = {quote for called in calls for quote in quotes(called.call.arguments)}
        unseen = [quote for quote in quoted if not holds(entries, quote, original=False)]
        blind = any(holds(entries, quote, original=True) for quote in unseen)
        self.quoting_turns += blind or len(unseen) < len(quoted)
        self.blind_turns += blind
