"""The numbers that Word puts before paragraphs, such as "4.2" or "(b)". A file holds only their rules."""

import re
from collections import defaultdict
from typing import NamedTuple

from lxml.etree import QName, _Element

from submax.files.numerals import numeral

_STYLES = {"decimalZero": "01", "lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_LEVELS = 9


class _Level(NamedTuple):
    start: int = 1
    format: str = "decimal"
    template: str = ""
    """Such as `%1.%2`, where `%n` is the count at level n."""
    legal: bool = False
    """Whether it shows every count in digits."""


class Numbering:
    """Counts a document's paragraphs in order, by section 17.9 of ECMA-376."""

    def __init__(self, numbering: _Element, styles: _Element) -> None:
        self._styles = _by(styles, "style", "styleId")
        self._lists = _by(numbering, "num", "numId")
        self._definitions = _by(numbering, "abstractNum", "abstractNumId")
        self._levels: dict[str, tuple[str, list[_Level]]] = {}
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)  # lists of one definition count together

    def label(self, paragraph: _Element) -> str:
        """What stands before this paragraph, which is nothing unless it is numbered."""
        name, depth = self._inherited(paragraph, "numId"), self._inherited(paragraph, "ilvl") or "0"
        if name not in self._lists or int(depth) >= _LEVELS:
            return ""
        definition, levels = self._levels.get(name) or self._open(name)
        counts, level = self._counts[definition], levels[int(depth)]
        counts[int(depth)] = counts.get(int(depth), level.start - 1) + 1
        for deeper in range(int(depth) + 1, _LEVELS):
            counts.pop(deeper, None)

        def count(field: re.Match[str]) -> str:
            shown = int(field[1]) - 1
            style = "1" if level.legal else _STYLES.get(levels[shown].format, "1")
            return numeral(counts.setdefault(shown, levels[shown].start), style)

        return "" if level.format == "bullet" else re.sub("%([1-9])", count, level.template)

    def _inherited(self, paragraph: _Element, setting: str) -> str:
        """A paragraph's own setting, or its style's, or that of a style which that is based on."""
        holder, parent = paragraph, _value(paragraph, "pPr/pStyle")
        for _ in self._styles:  # and no more, as styles may be based on each other
            if _value(holder, f"pPr/numPr/{setting}") or parent not in self._styles:
                break
            holder, parent = self._styles[parent], _value(self._styles[parent], "basedOn")
        return _value(holder, f"pPr/numPr/{setting}")

    def _open(self, name: str) -> tuple[str, list[_Level]]:
        """A list's definition and levels. On first use, a list may restart the count of its definition."""
        definition = self._definition(name)
        rules = _by(self._definitions[definition], "lvl", "ilvl") if definition in self._definitions else {}
        overrides = _by(self._lists[name], "lvlOverride", "ilvl")
        levels = []
        for depth in range(_LEVELS):
            override = overrides.get(str(depth))
            own = None if override is None else override.find("{*}lvl")
            level = _level(rules.get(str(depth)) if own is None else own)
            if override is not None and (start := _value(override, "startOverride")):
                level = level._replace(start=int(start))
                self._counts[definition].pop(depth, None)
            levels.append(level)
        self._levels[name] = definition, levels
        return definition, levels

    def _definition(self, name: str) -> str:
        """A definition may only point to a list style, whose own list has the real one."""
        definition = _value(self._lists[name], "abstractNumId")
        link = (
            _value(self._definitions[definition], "numStyleLink") if definition in self._definitions else ""
        )
        linked = _value(self._styles[link], "pPr/numPr/numId") if link in self._styles else ""
        return _value(self._lists[linked], "abstractNumId") if linked in self._lists else definition


def _level(rule: _Element | None) -> _Level:
    if rule is None:
        return _Level()
    legal = rule.find("{*}isLgl") is not None
    return _Level(int(_value(rule, "start") or 0), _value(rule, "numFmt"), _value(rule, "lvlText"), legal)


def _by(parent: _Element, tag: str, key: str) -> dict[str, _Element]:
    return {_attribute(child, key): child for child in parent.iterchildren(f"{{*}}{tag}")}


def _value(parent: _Element, path: str) -> str:
    found = parent.find("{*}" + path.replace("/", "/{*}"))
    return "" if found is None else _attribute(found, "val")


def _attribute(element: _Element, name: str) -> str:
    return element.get(f"{{{QName(element).namespace}}}{name}", "")
