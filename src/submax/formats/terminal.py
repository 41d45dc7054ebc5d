"""What programs print for a terminal and not for a reader: colour codes, and lines that are redrawn."""

import re
from itertools import pairwise

CODES = re.compile(r"\x1b(?:\[(?:[\d;:]*+m|[012]?K|\?\d++[hl])|\(B)")
"""The codes that set a colour, clear a line or switch a mode. Those that move the cursor mean something."""

_TO_LINE_START = re.compile(r"\x1b\[[01]?G|\x08++\r|\r\x08++")
_REDRAW = re.compile(r"\r[^\r\n]")
_SPINNER = r"[⠀-⣿◐-◓|/\\-]"
_MEASURE = re.compile(r"(?<![\w.,/])(\d{1,12}(?:\.\d++)?)(?: ?%| ?[kKMG]?i?B? ?(?:/|of) ?\d[\d.]*+(?![/\d]))")
_LABEL = re.compile(r"[^\W\d_]++|\d")
_SPUN = re.compile(rf"^\s*+{_SPINNER}\s|\s{_SPINNER}\s*+$|[. ]{{1,80}}+$")
_FIELDS = re.compile(r"\t|[,;]\S")


def as_displayed(text: str) -> str:
    """The text without its codes, and with only the last frame of each progress bar."""
    if "\x1b" in text or "\x08" in text:
        text = CODES.sub("", _TO_LINE_START.sub("\r", text))
    if not _REDRAW.search(text):
        return text
    return "\n".join([_last_frames(line) if "\r" in line else line for line in text.split("\n")])


def _last_frames(line: str) -> str:
    """A carriage return may also end the lines of a file, so a frame goes only if the next one updates it."""
    frames = [frame for frame in line.split("\r") if frame.strip()]
    kept = [frame for frame, following in pairwise(frames) if not _updates(frame, following)]
    if len(kept) + 1 >= len(frames):
        return line
    return "\r".join([*kept, frames[-1]]) + "\r" * line.endswith("\r")


def _updates(frame: str, following: str) -> bool:
    """Whether both frames have one label and the second has got further, or only a spinner has turned."""
    before, after = _MEASURE.search(frame), _MEASURE.search(following)
    if not (before and after):
        return bool(_SPUN.search(frame)) and _SPUN.sub("", frame) == _SPUN.sub("", following)
    labels = [_LABEL.findall(measure.string, 0, measure.start()) for measure in (before, after)]
    return labels[0] == labels[1] and float(before[1]) <= float(after[1]) and not _FIELDS.search(frame)
