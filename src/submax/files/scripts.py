"""Superscripts and subscripts in plain text, so that ten to the sixth does not read as 106."""

import re

_LEVEL = "0123456789+-−–"
_RAISED = str.maketrans(_LEVEL, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_LOWERED = str.maketrans(_LEVEL, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋")
_READS_THE_SAME = re.compile(r"\s*(?:st|nd|rd|th|\[.*\]|[®™©*†‡°]*)\s*")  # as in "1st", or a note's "[3]"


def superscript(text: str) -> str:
    return text if _READS_THE_SAME.fullmatch(text) else _script(text, _RAISED, "^")


def subscript(text: str) -> str:
    return _script(text, _LOWERED, "_")


def _script(text: str, characters: dict[int, int], sign: str) -> str:
    """In Unicode's own characters if it is a number, and otherwise as TeX writes it."""
    return f"{sign}{{{text}}}" if text.strip(f"{_LEVEL} \n") else text.translate(characters)
