"""Text that can be written as UTF-8."""

import re

_SURROGATE = re.compile("[\ud800-\udfff]")


def encodable(text: str) -> str:
    """`text` with each lone surrogate as U+FFFD, which is how it reaches a model."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
