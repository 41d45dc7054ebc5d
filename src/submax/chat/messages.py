"""A whole chat, in one pass from its start, so that no message depends on a later one."""

import hashlib
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Generic, TypeVar

from submax.chat.blocks import Block, compress_block
from submax.chat.cache import Cache, Outcome
from submax.chat.history import History
from submax.chat.policy import DEFAULT_THRESHOLD, Policy, Tools, covers
from submax.chat.shapes import Call, Slot, ToolText, UserTurn, copied, read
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
        result: ChatResult[Message] = ChatResult(copied(list(messages)))
        for slot, block in _blocks(result.messages, self.policy):
            try:
                outcome = self._outcome(block)
            except Exception as error:  # whatever went wrong, the original is always a valid output
                result.failures.append(error)
                continue
            slot.holder[slot.key] = outcome.text or block.text
            result.original_tokens += outcome.original_tokens
            result.tokens += outcome.tokens
        return result

    def _outcome(self, block: Block) -> Outcome:
        digest = hashlib.sha256(ascii(block[1:]).encode() + block.text.encode("utf-8", "surrogatepass"))
        key = self.compressor, self.policy, digest.digest()
        if (outcome := self.cache.get(key)) is None:
            outcome = compress_block(block, self.compressor, self.policy)
            self.cache.put(key, outcome)
        return outcome


def _blocks(messages: list[Any], policy: Policy) -> Iterator[tuple[Slot, Block]]:
    history = History()
    for part in (part for message in messages for part in read(message)):
        match part:
            case Call():
                history.note(part)
            case ToolText(call_id, slot):
                call = history.first_call(call_id)
                if call is None or covers(policy.exempt, call.tool):
                    yield slot, Block(slot.text, whole=True)
                else:
                    yield slot, Block(slot.text, f"{call.words}\n{history.human}", call.tool)
            case UserTurn(slots):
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
    exempt: Tools = False,
    drop_records: Tools = False,
    cut_code: Tools = False,
    cut_user_text: bool = False,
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
        exempt: Tools whose results always pass whole.
        drop_records: Tools whose JSON records and table rows may be dropped, or True for everywhere.
        cut_code: Tools whose code and diffs may be cut, or True for everywhere.
        cut_user_text: Also compress a user's text that has no document tags.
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
