"""A query that asks several things, taken apart so that each part gets its own share of relevance."""

import re

MOST_PARTS = 4
"""A query with more is a pasted text, and not a list of questions."""
_SHORT = 12
"""Words. In a longer query, a bare "and" seldom joins two questions."""
_WHOLE_SHARE = 0.2
"""What the query keeps as a whole, since a part may lean on an earlier one: "and when was it built?"."""

_ASKS = "what|which|who|whom|whose|when|where|why|how|is|are|was|were|do|does|did|can|could|will|should|i"
_BETWEEN_QUESTIONS = re.compile(
    rf"(?<=[?؟;])\s+(?:and\s+)?|(?<=[？；])|(?<=[.!])\s+and\s+|,?\s+and\s+(?=(?:also\s+)?(?:{_ASKS})\b)",
    re.IGNORECASE,
)
_PAIRED = re.compile(r"\b(?:both|between|same|compare\w*|common)\b", re.IGNORECASE)


def parts_of(query: str) -> dict[str, float]:
    """The query and its parts, each with its share. The shares add up to 1."""
    parts, whole = [part for part in _BETWEEN_QUESTIONS.split(query) if part.strip()], _WHOLE_SHARE
    if (
        len(parts) == 1
        and len(query.split()) <= _SHORT
        and query.count(" and ") == 1
        and not _PAIRED.search(query)
    ):
        parts, whole = query.split(" and "), 0.5
    if not 1 < len(set(parts)) == len(parts) <= MOST_PARTS:
        return {query: 1.0}
    return {query: whole} | dict.fromkeys(parts, (1 - whole) / len(parts))
