"""A whole chat, in one pass from its start, so that no message depends on a later one."""

import hashlib
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Generic, TypeVar

from submax.chat.blocks import Block, compress_block
from submax.chat.cache import Cache, Outcome
from submax.chat.history import History
from submax.chat.nodes import Node, Path, as_changes, changed
from submax.chat.parts import Called, Returned, Slot, UserText
from submax.chat.policy import DEFAULT_THRESHOLD, Exempt, Policy, Tools
from submax.chat.readers import read
from submax.chat.tags import written
from submax.compressor import Compressor
from submax.errors import InputError, ModelError
from submax.options import Mode, check_choice

Message = TypeVar("Message")


@dataclass
class ChatResult(Generic[Message]):
    """The new messages. The counts cover user text and tool results, the only parts that can change."""

    messages: list[Message]
    original_tokens: int = 0
    tokens: int = 0
    failures: list[Exception] = field(default_factory=list)
    """One for each block that went on whole because it could not be compressed."""


@dataclass(frozen=True, slots=True)
class ChatCompressor:
    compressor: Compressor
    policy: Policy
    cache: Cache

    def compress(self, messages: Iterable[Message]) -> ChatResult[Message]:
        result: ChatResult[Message] = ChatResult(list(messages))
        values: dict[Path, object] = {}
        for slot, block in _blocks(Node(result.messages), self.policy):
            try:
                outcome = self._outcome(block or Block(slot.text, whole=True))
                if block and outcome.text is not None:
                    values[slot.path] = slot.value(outcome.text)
            except Exception as error:  # whatever went wrong, the original is always a valid output
                result.failures.append(error)
                continue
            result.original_tokens += outcome.original_tokens
            result.tokens += outcome.tokens if block else outcome.original_tokens
        result.messages = changed(result.messages, as_changes(values))
        return result

    def _outcome(self, block: Block) -> Outcome:
        about = ascii(block._replace(text="", call=None)) + (block.call.signature() if block.call else "")
        digest = hashlib.sha256(about.encode() + block.text.encode("utf-8", "surrogatepass"))
        key = self.compressor, self.policy, digest.digest()
        if (outcome := self.cache.get(key)) is None:
            outcome = compress_block(block, self.compressor, self.policy)
            self.cache.put(key, outcome)
        return outcome


def _blocks(messages: Node, policy: Policy) -> Iterator[tuple[Slot, Block | None]]:
    """None for a text that must not change in any way."""
    history = History()
    for part in (part for message in messages for part in read(message)):
        match part:
            case Called():
                history.note(part)
            case Returned(slots=slots):
                call = history.call_of(part)
                if call is None or part.call.caller or policy.exempts(call):
                    yield from ((slot, None) for slot in slots)
                else:
                    query, whole = history.query_for(call), history.repeats(call, part)
                    yield from ((slot, Block(slot.text, query, call, whole)) for slot in slots)
            case UserText(slots):
                history.hear("\n".join(written(slot.text) for slot in slots))
                yield from ((slot, Block(slot.text, history.human)) for slot in slots)


_CACHE = Cache()
_shared_compressor = cache(Compressor)


def compress_messages(
    messages: Iterable[Message],
    *,
    ratio: float | None = None,
    budget: int | None = None,
    threshold: int = DEFAULT_THRESHOLD,
    floor: int | None = None,
    exempt: Exempt = False,
    drop_records: Tools = False,
    cut_code: Tools = False,
    cut_user_text: bool = False,
    fold: bool = True,
    compressor: Compressor | Mode = "balanced",
) -> list[Message]:
    """A copy of a chat, with its bulky tool results and tagged documents compressed.

    A message's output depends only on it and those before it, so the provider's prompt cache stays
    valid as the chat grows. A block that cannot be compressed stays whole, with a warning.

    Args:
        messages: OpenAI Chat Completions messages, OpenAI Responses input items or Anthropic messages.
        ratio: The share of each block's tokens to keep. With neither this nor `budget`: 30%.
        budget: The most tokens that each compressed block may have, in place of `ratio` and `floor`.
        threshold: Only blocks with more tokens than this are compressed.
        floor: The ratio never takes a block's budget below this. By default, the threshold.
        exempt: Tools whose results always pass whole, or a function that says so of a `ToolCall`.
        drop_records: Tools whose JSON records and table rows may be dropped, or True for everywhere.
        cut_code: Tools whose code and diffs may be cut, or True for everywhere.
        cut_user_text: Also compress a user's text that has no document tags.
        fold: Take colour codes, old progress frames, padding and JSON's white space out of tools' results.
        compressor: A `Compressor`, for another tokenizer or model, or just a mode.
    """
    if isinstance(messages, str | bytes | Mapping) or not isinstance(messages, Iterable):
        raise InputError(
            f"messages must be a list of messages, not a {type(messages).__name__}: "
            "for plain text, use submax.compress"
        )
    policy = Policy(
        ratio=ratio,
        budget=budget,
        threshold=threshold,
        floor=floor,
        exempt=exempt,
        drop_records=drop_records,
        cut_code=cut_code,
        cut_user_text=cut_user_text,
        fold=fold,
    )
    if not isinstance(compressor, Compressor):
        check_choice("mode", compressor, Mode)
        compressor = _shared_compressor(compressor)
    result = ChatCompressor(compressor, policy, _CACHE).compress(messages)
    for error in result.failures:
        if isinstance(error, ModelError):  # no block will ever be compressed, so the caller must know
            raise error
        warnings.warn(f"submax left a block whole: {error}", stacklevel=2)
    return result.messages
