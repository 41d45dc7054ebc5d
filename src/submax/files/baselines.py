"""Raised and lowered characters beside a PDF's digits, which only their places on the page tell apart."""

import re
from bisect import bisect_left
from collections.abc import Callable
from ctypes import c_double
from itertools import groupby

import pypdfium2  # type: ignore[import-untyped]

from submax.files.scripts import subscript, superscript

_BREAK = "\r\n"  # PDFium often takes the step to or from a script for a new line
_NUMERIC = re.compile(r"[0-9](?:\S*\w)?")
_LEAD_IN = re.compile(rf"[^\s(\[{{](?:{_BREAK})?[-−–+]?\Z")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_WRITERS: dict[int, Callable[[str], str]] = {1: superscript, -1: subscript, 0: str}
_SAME_LINE = 0.5
"""In points."""


class TextLayer:
    """A page's text, and where each of its characters stands."""

    def __init__(self, layer: pypdfium2.PdfTextPage) -> None:
        self._layer = layer
        self._text: str = layer.get_text_range(errors="replace")
        self._astral = [found.start() for found in _ASTRAL.finditer(self._text)]
        self._aligned = not self._astral and len(self._text) == layer.count_chars()
        self._x, self._y = c_double(), c_double()

    def text(self) -> str:
        text, parts, done = self._text, [], 0
        for word in _NUMERIC.finditer(text):
            first, end = word.span()
            start = self._start(first, done) if text[first - 1] != " " else first
            if start == first and (first == end - 1 or self._is_level(first, end - 1)):
                continue
            parts += [text[done:start], self._rewrite(start, end)]
            goes_on = text.startswith(_BREAK, end) and self._is_level(start, min(end + 3, len(text) - 1))
            done = end + len(_BREAK) * goes_on
        return "".join(parts) + text[done:]

    def _start(self, digit: int, earliest: int) -> int:
        """The character that a digit may be a script of, or else the digit."""
        lead_in = _LEAD_IN.search(self._text, max(earliest, digit - 4), digit)
        if not lead_in:
            return digit
        start = lead_in.start()
        drop = self._baseline(start) - self._baseline(digit)
        return start if abs(drop) >= _SAME_LINE and drop < self._height(start) / 2 else digit

    def _rewrite(self, start: int, end: int) -> str:
        """The characters from `start`, which is taken to be on the line, with the scripts written as such."""
        places = [place for place in range(start, end) if self._text[place] not in _BREAK]
        runs = [(level, list(run)) for level, run in groupby(places, lambda at: self._level(start, at))]
        if len(runs) == 1:
            return self._text[start:end]
        return "".join(_WRITERS[level]("".join(self._text[at] for at in run)) for level, run in runs)

    def _level(self, base: int, place: int) -> int:
        """1 for a superscript of the character at `base`, -1 for a subscript, and otherwise 0."""
        height = self._height(base)
        if not 0 < self._height(place) < 0.9 * height:
            return 0
        rise = (self._baseline(place) - self._baseline(base)) / height
        return 1 if 0.15 < rise < 0.75 else -1 if -0.45 < rise < -0.05 else 0

    def _is_level(self, one: int, other: int) -> bool:
        return abs(self._baseline(one) - self._baseline(other)) < _SAME_LINE

    def _baseline(self, place: int) -> float:
        pypdfium2.raw.FPDFText_GetCharOrigin(self._layer.raw, self._index(place), self._x, self._y)
        return self._y.value

    def _height(self, place: int) -> float:
        """That of its font, whatever the shape of the character."""
        box = pypdfium2.raw.FS_RECTF()
        pypdfium2.raw.FPDFText_GetLooseCharBox(self._layer.raw, self._index(place), box)
        return float(box.top - box.bottom)

    def _index(self, place: int) -> int:
        """PDFium counts in UTF-16, and has characters that are not in its text."""
        if self._aligned:
            return place
        units = place + bisect_left(self._astral, place)
        return int(pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex(self._layer.raw, units))
