"""Telling the model that a tool's result was shortened, in a way that leaves JSON valid."""

import re

from submax.errors import InputError
from submax.formats.json import parses

NOTICE = "Shortened: parts of this result are left out where marked."

_CUT_IN_STRING = re.compile(r'\[…[^"\]\\]*\]')
_CUT_RECORDS = re.compile(r'"_+omitted(?:_\d+)?": ?\d+')


def with_notice(text: str, in_json: bool, way_back: str) -> str:
    """In JSON the notice joins the first marker, so it adds no record and no key to the tool's own."""
    notice = f"{NOTICE} ({way_back})"
    if not in_json:
        return f"{text}\n[{notice}]"
    for marker, addition in ((_CUT_IN_STRING, f" [{notice}]"), (_CUT_RECORDS, f', "_notice": "{notice}"')):
        if found := marker.search(text):
            noted = text[: found.end()] + addition + text[found.end() :]
            if parses(noted):
                return noted
    raise InputError("this JSON would no longer parse")
