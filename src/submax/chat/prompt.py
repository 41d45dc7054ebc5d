"""The prompt as it grows, turn by turn. Here are the changes that look across entries.

Each request replays the chat from its start, and takes the steps of the window where the earlier requests
took them. That is why earlier messages stay the same without any state, apart from a cache.
"""

from collections.abc import Callable

from submax.chat.cache import Memo, digest
from submax.chat.dedupe import ShownLines
from submax.chat.entries import Entry, Text
from submax.chat.history import ends
from submax.chat.window import Window

_TASK_CHARACTERS, _TURN_CHARACTERS = 1200, 600
_QUERY_TURNS = 3

_Changes = tuple[tuple[int, Text, bool], ...]
"""For each entry that a step changed: its index, its new text, and whether it is past changing again."""


class Prompt:
    def __init__(self, memo: Memo, count: Callable[[str], Text], dedupe: bool, window: Window | None) -> None:
        self.entries: list[Entry] = []
        self.tokens = 0
        self.turn = 0
        self.bound = False
        """Signed thinking has put entries beyond the reach of the window."""
        self.looks_across = dedupe or window is not None
        self._memo, self._count, self._dedupe, self._window = memo, count, dedupe, window
        self._state = repr(window and window.offers_expand)
        """A digest of all that has happened, under which the next piece of work is cached."""
        self._open: dict[Entry, int] = {}
        """The entries that a step may change, with their indices."""
        self._settled: list[Entry] = []
        """Results that can be referred to, and that no step will change."""
        self._shown = ShownLines()
        self._asked: list[str] = []
        """The user's first and latest words."""

    def add(self, entry: Entry) -> None:
        entry.turn = self.turn
        if self.looks_across:
            self._track(entry)
        self.entries.append(entry)
        self.tokens += entry.shown.tokens

    def bind(self) -> None:
        """Nothing so far may change any more."""
        self.bound = self.bound or bool(self._open)
        self._settled += (entry for entry in self._open if entry.role == "results")
        self._open.clear()
        self._state = digest(self._state, "bound")

    def end_turn(self) -> int:
        """The model is about to read the prompt, so fit it. Gives the index of the first changed entry."""
        first = len(self.entries)
        if (window := self._window) and self.tokens > window.tokens and self._open:
            for index, text, spent in self._memo(lambda: self._step(window), "step", self._state):
                entry = self.entries[index]
                if text != entry.shown:
                    first = min(first, index)
                self.tokens += text.tokens - entry.shown.tokens
                entry.shown = text
                if spent:
                    del self._open[entry]
            self._shown = ShownLines([*self._settled, *(e for e in self._open if e.role == "results")])
        self.turn += 1
        return first

    def _track(self, entry: Entry) -> None:
        about = (
            f"{entry.role} {entry.turn} {entry.result} {entry.open} {entry.expansion} {entry.alone.tokens}"
        )
        call = entry.call.signature() if entry.call and entry.role == "results" else ""
        alone = "" if entry.alone is entry.original else entry.alone.text
        self._state = digest(self._state, about, call, entry.original.text, alone)
        if entry.open:
            self._open[entry] = len(self.entries)
        if entry.role == "user" and entry.original.text.strip():
            self._asked[1:] = [ends(entry.original.text, _TASK_CHARACTERS)]
        elif entry.role == "results" and self._dedupe:
            if entry.open:
                entry.shown = self._memo(lambda: self._deduped(entry, self._shown), "dedupe", self._state)
            else:
                self._settled.append(entry)
            self._shown.add(entry, entry.shown.text)

    def _deduped(self, entry: Entry, shown: ShownLines) -> Text:
        if not self._dedupe or entry.role != "results" or entry.expansion:
            return entry.alone
        text = shown.with_references(entry)
        deduped = entry.alone if text == entry.alone.text else self._count(text)
        return deduped if deduped.tokens < entry.alone.tokens else entry.alone

    def _step(self, window: Window) -> _Changes:
        """The latest turns get their references anew, as what they pointed at may now be cut."""
        fixed = self.tokens - sum(entry.shown.tokens for entry in self._open)
        older, spent = window.step(list(self._open), fixed, self.turn, self._queries())
        shown, changes = ShownLines(self._settled), []
        for entry, index in self._open.items():
            text = older.get(entry) or self._deduped(entry, shown)
            changes.append((index, text, entry in spent))
            if entry.role == "results" and entry not in spent:
                shown.add(entry, text.text)
        return tuple(changes)

    def _queries(self) -> list[str]:
        """The task, and what the model has said and done in its latest turns."""
        latest: list[str] = []
        for entry in reversed(self.entries):
            if entry.turn <= self.turn - _QUERY_TURNS:
                break
            if entry.role == "model":
                latest.append(entry.original.text)
            elif entry.role == "arguments" and entry.call:
                latest.append(entry.call.words())
        return [*self._asked, *(ends(text, _TURN_CHARACTERS) for text in latest if text.strip())]
