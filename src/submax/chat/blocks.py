"""One block of text, compressed as far as the policy allows."""

from typing import NamedTuple

from submax.chat.cache import Outcome
from submax.chat.notice import is_json, with_notice
from submax.chat.policy import Policy, covers
from submax.chat.tags import Framed, tagged, untagged
from submax.compressor import Compressor
from submax.errors import BudgetError
from submax.options import Every
from submax.prepared import Prepared
from submax.rendering.markers import ELLIPSIS
from submax.result import Result


class Block(NamedTuple):
    """With the compressor and the policy, this is all that the outcome depends on."""

    text: str
    query: str = ""
    tool: str | None = None
    """The tool that returned the text. None for a user's text."""
    whole: bool = False


def compress_block(block: Block, compressor: Compressor, policy: Policy) -> Outcome:
    tokens = compressor.count(block.text)
    whole = Outcome(None, tokens, tokens)
    if block.whole or tokens <= max(policy.threshold, policy.allowance(tokens)):
        return whole
    framed = untagged(block.text) if block.tool or policy.cut_user_text else tagged(block.text)
    if (
        not framed.bodies
        or (prepared := compressor.prepare(framed.bodies)).original_tokens <= policy.threshold
    ):
        return whole

    keep = _protected(block, policy)
    least = _least_budget(prepared, keep)
    notice = compressor.count(with_notice("", in_json=False)) if block.tool else 0
    additions = tokens - prepared.original_tokens + notice
    allowance = policy.allowance(tokens, least + additions)
    budget = allowance - additions
    while allowance < tokens and budget < prepared.original_tokens:
        text = _assemble(block, framed, prepared.compress(block.query, budget=budget, keep=keep))
        count = compressor.count(text)
        if count <= allowance or budget == least:
            return Outcome(text, tokens, count) if count < tokens else whole
        budget = max(least, budget - (count - allowance))  # tokens do not quite add up across the joins
    return whole


def _protected(block: Block, policy: Policy) -> list[Every]:
    widenings = {Every.RECORD: policy.drop_records, Every.CODE: policy.cut_code}
    return [every for every, tools in widenings.items() if not covers(tools, block.tool)]


def _least_budget(prepared: Prepared, keep: list[Every]) -> int:
    """What must stay, in tokens. The refusal of a budget of 1 names it."""
    try:
        return prepared.compress(budget=1, keep=keep).budget
    except BudgetError as error:
        return error.least_budget


def _assemble(block: Block, framed: Framed, result: Result) -> str:
    kept = {document.index: document.text for document in result.documents}
    text = framed.around([kept.get(index, ELLIPSIS) for index in range(len(framed.bodies))])
    return with_notice(text, is_json(block.text)) if block.tool else text
