"""What may be taken from a chat, and how much."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from numbers import Integral

from submax.chat.calls import ToolCall
from submax.errors import InputError
from submax.options import DEFAULT_RATIO, check_size, may_fit

DEFAULT_THRESHOLD = 2000
_LEAST_SAVING = 0.05
"""A smaller saving is not worth a cut, unless the ratio asks for it."""

Tools = bool | Collection[str]
"""Everywhere, nowhere, or in the results of the tools with these names."""
Exempt = Tools | Callable[[ToolCall], bool]


@dataclass(frozen=True, kw_only=True)
class Policy:
    """The options of `compress_messages`, checked and hashable."""

    ratio: float | None = None
    budget: int | None = None
    threshold: int = DEFAULT_THRESHOLD
    floor: int | None = None
    exempt: Exempt = field(default=False, compare=False)
    """It has no say in how a block is compressed, so policies that differ only here share cached work."""
    drop_records: Tools = False
    cut_code: Tools = False
    cut_user_text: bool = False
    fold: bool = True
    dedupe: bool = False
    window: int | None = None

    def __post_init__(self) -> None:
        check_size(self.ratio, self.budget)
        _check_tokens("threshold", self.threshold)
        if self.floor is not None:
            _check_tokens("floor", self.floor)
        if self.window is not None:
            _check_tokens("window", self.window, least=1)
        for name in ("cut_user_text", "fold", "dedupe"):
            if not isinstance(value := getattr(self, name), bool):
                raise InputError(f"{name} takes True or False, not {value!r:.40}")
        for name in ("drop_records", "cut_code", *(() if callable(self.exempt) else ("exempt",))):
            object.__setattr__(self, name, _frozen(name, getattr(self, name)))

    def exempts(self, call: ToolCall) -> bool:
        """Whether the call's result must stay byte for byte, as it must if a program will read it."""
        return bool(
            call.caller or (self.exempt(call) if callable(self.exempt) else covers(self.exempt, call))
        )

    @property
    def least_tokens(self) -> int:
        """What a compressed block keeps at least. A budget has no floor."""
        if self.budget is not None:
            return 0
        return self.threshold if self.floor is None else self.floor

    def may_cut(self, characters: int) -> bool:
        """Whether a block of this size can be over the threshold, at one token for each of its bytes."""
        return 4 * characters > self.threshold

    def surely_cuts(self, characters: int) -> bool:
        """Whether a block of this size is all but sure to be over its threshold and its allowance."""
        tokens = max(self.threshold, self.least_tokens, self.budget or 1)
        return self.ratio != 1 and not may_fit(characters, None, tokens)

    def allowance(self, tokens: int, fixed: int = 0) -> int:
        """The most tokens that a block of `tokens` may keep, `fixed` of which must stay.

        Where the fixed part would crowd out the rest, the ratio or budget applies to the rest alone.
        """
        if self.budget is not None:
            return self.budget if fixed <= self.budget else fixed + self.budget
        ratio = self.ratio or DEFAULT_RATIO
        allowance = max(int(ratio * tokens), self.least_tokens)
        if 2 * fixed > allowance:
            allowance = max(allowance, fixed + int(ratio * (tokens - fixed)))
        return tokens if allowance > max(ratio, 1 - _LEAST_SAVING) * tokens else allowance


def covers(tools: Tools, call: ToolCall | None) -> bool:
    """Whether an option applies to the result of `call` or, for None, to user text."""
    if isinstance(tools, bool):
        return tools
    return call is not None and (call.name in tools or call.short_name in tools)


def _check_tokens(name: str, value: object, least: int = 0) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(
            f"{name} is a number of tokens: give a whole number, {least} or more, not {value!r:.40}"
        )


def _frozen(name: str, tools: object) -> bool | frozenset[str]:
    if isinstance(tools, bool):
        return tools
    if isinstance(tools, str):
        return frozenset([tools])
    if isinstance(tools, Collection) and all(isinstance(tool, str) for tool in tools):
        return frozenset(tools)
    raise InputError(f"{name} takes True, False or a list of tools' names, not {tools!r:.40}")
