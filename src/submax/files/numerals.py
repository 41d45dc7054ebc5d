"""The numbers of list items, as a list shows them."""

_ROMAN = {
    "m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40,
    "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1,
}  # fmt: skip


def numeral(number: int, style: str) -> str:
    """`number` in the style whose first item is `style`: 1, 01, a, A, i or I."""
    if style in ("a", "A") and 0 < number <= 26:
        return chr(ord(style) + number - 1)
    if style in ("i", "I") and 0 < number < 4000:
        letters = ""
        for group, value in _ROMAN.items():
            count, number = divmod(number, value)
            letters += group * count
        return letters if style == "i" else letters.upper()
    return f"{number:02}" if style == "01" else str(number)
