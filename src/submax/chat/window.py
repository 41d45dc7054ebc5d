"""One step of the window: older results and bulky older arguments, compressed under one budget."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from submax.chat.entries import Entry, Text
from submax.chat.excerpts import Situation, choose, files_of
from submax.chat.history import ends
from submax.chat.nodes import Path
from submax.chat.passages import Spans, passages_of, with_cuts
from submax.compressor import Compressor

# The free room is what the window would have left if all but the last turn were cut to the least.
# Whatever a step keeps is paid for again as new tokens, and brings the next step nearer.
_OLDER_SHARE = 0.13
"""The share of the free room that older text gets."""
_LATEST_SHARES = (1.0, 0.5, 0.15)
"""The last turn and those before it stay whole as long as, together, they take no more than these shares."""
_OPENING_SHARE, _OPENING_TURNS = 0.15, 10
"""The first turns stay whole within this share. They orient the agent, and the provider has them cached."""
_REACH = 4
"""A step chooses from this many windows' worth of text, recent first, so its cost does not grow."""
_TASK_CHARACTERS, _TURN_CHARACTERS = 1200, 600


class Step(NamedTuple):
    older: dict[Entry, Text]
    """What is left of the entries that the step compressed."""
    spent: set[Entry]
    """Those of them that no later step need look at."""


@dataclass(frozen=True, slots=True)
class Window:
    tokens: int
    compressor: Compressor
    count: Callable[[str], Text]
    offers_expand: bool

    def step(self, prompt: list[Entry], entries: list[Entry], fixed: int, turn: int) -> Step:
        """Fit `entries` beside the `fixed` tokens of the rest of the prompt, or get as near as can be."""
        least = {entry: self._cut(entry, {}) for entry in entries if entry.turn < turn or entry.expansion}
        room = self.tokens - fixed - sum(least.get(entry, entry.alone).tokens for entry in entries)
        if room <= 0:
            return Step(least, set(least))
        older = dict(least)
        taken = _spare_latest(older, turn, room)
        taken += _spare_opening(older, min(int(_OPENING_SHARE * room), room - taken))
        within_reach = _most_recent(older, _REACH * self.tokens)
        spent, now = older.keys() - within_reach, _situation(prompt, older, turn)
        budget = min(int(_OLDER_SHARE * room), room - taken)
        while budget > 0:
            chosen = self._chosen(within_reach, budget, now)
            if sum(text.tokens - least[entry].tokens for entry, text in chosen.items()) <= room - taken:
                return Step(older | chosen, spent)
            budget //= 2  # notices and escapes took more than was to spare
        return Step(older, spent)

    def _chosen(self, entries: list[Entry], budget: int, now: Situation) -> dict[Entry, Text]:
        passages = [passage for entry in entries for passage in passages_of(entry)]
        kept: dict[Entry, dict[Path, Spans]] = {}
        for index, spans in choose(passages, budget, now, self.compressor).items() if passages else ():
            kept.setdefault(passages[index].entry, {})[passages[index].path] = spans
        return {entry: self._cut(entry, spans) for entry, spans in kept.items()}

    def _cut(self, entry: Entry, kept: Mapping[Path, Spans]) -> Text:
        cut = self.count(with_cuts(entry, kept, self.offers_expand))
        return cut if cut.tokens < entry.alone.tokens else entry.alone


def _spare_latest(older: dict[Entry, Text], turn: int, room: int) -> int:
    """Take the latest turns that fit whole out of `older`, and give the room that they need.

    Of the last turn, `older` has only expansions, which are cut only if nothing else will do.
    """
    taken = 0
    for number, group in groupby(list(reversed(older)), attrgetter("turn")):
        entries, age = list(group), turn - number
        extra = sum(entry.alone.tokens - older[entry].tokens for entry in entries)
        if age >= len(_LATEST_SHARES) or taken + extra > _LATEST_SHARES[age] * room:
            break
        taken += extra
        for entry in entries:
            del older[entry]
    return taken


def _spare_opening(older: dict[Entry, Text], room: int) -> int:
    """The same for the first entries."""
    taken = 0
    for entry, least in list(older.items()):
        extra = entry.alone.tokens - least.tokens
        if entry.turn > _OPENING_TURNS or taken + extra > room:
            break
        taken += extra
        del older[entry]
    return taken


def _most_recent(entries: dict[Entry, Text], tokens: int) -> list[Entry]:
    recent: list[Entry] = []
    for entry in reversed(entries):
        if tokens <= 0:
            break
        recent.append(entry)
        tokens -= entry.alone.tokens
    return recent[::-1]


def _situation(prompt: list[Entry], older: dict[Entry, Text], turn: int) -> Situation:
    said = [entry.shown.text for entry in prompt if entry.role == "user" and entry.shown.text.strip()]
    latest = [
        entry.call.words() if entry.call else entry.shown.text
        for entry in prompt
        if turn - entry.turn < len(_LATEST_SHARES) and entry.role in ("model", "arguments")
    ]
    task = [ends(text, _TASK_CHARACTERS) for text in said[:1] + said[1:][-1:]]
    writes = (entry.call for entry in prompt if entry.role == "arguments" and passages_of(entry))
    return Situation(
        turn=turn,
        queries=task + [ends(text, _TURN_CHARACTERS) for text in latest],
        staying="\n".join(older.get(entry, entry.shown).text for entry in prompt),
        written_files={name for call in writes for name in files_of(call)},
    )
