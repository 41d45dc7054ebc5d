"""A table with merged cells as a Markdown table, in which each row can be read with the header alone."""

from typing import NamedTuple

_LONGEST_REPEAT = 200


class Cell(NamedTuple):
    text: str
    columns: int
    rows: int
    is_header: bool


class _Placed(NamedTuple):
    cell: Cell
    last_row: int


def markdown_table(rows: list[list[Cell]], caption: str) -> str:
    """The caption, then one header row that joins all of the table's own, then the other rows."""
    captions = [caption]
    while len(rows) > 2 and len(rows[0]) == 1 and rows[0][0].columns > 1 and rows[0][0].rows == 1:
        captions.append(rows[0][0].text)  # a title across the top
        rows = rows[1:]
    grid, depth = _grid(rows), _header_depth(rows)
    columns = sorted({column for row in grid for column in row})
    header = [_heading(grid[:depth], column) for column in columns]
    body = ([row[column].text if column in row else "" for column in columns] for row in grid[depth:])
    lines = (f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(columns), *body) if cells)
    return "\n\n".join([*filter(None, captions), "\n".join(lines)])


def _grid(rows: list[list[Cell]]) -> list[dict[int, Cell]]:
    """Each row's cells by the column where they start. A cell that spans rows is repeated in each."""
    grid = []
    above: dict[int, _Placed] = {}
    for number, cells in enumerate(rows):
        row = {column: placed for column, placed in above.items() if placed.last_row >= number}
        column = 0
        for cell in cells:
            while column in row:
                column += row[column].cell.columns
            row[column] = _Placed(cell, number + cell.rows - 1)
            column += cell.columns
        grid.append({column: placed.cell for column, placed in row.items()})
        above = {column: _repeated(placed) for column, placed in row.items() if placed.last_row > number}
    return grid


def _repeated(placed: _Placed) -> _Placed:
    if len(placed.cell.text) <= _LONGEST_REPEAT:
        return placed
    return placed._replace(cell=placed.cell._replace(text="(as above)"))


def _header_depth(rows: list[list[Cell]]) -> int:
    """How many rows are the header: those marked so or, failing that, the first and those it reaches into."""
    marked = [all(cell.is_header or not cell.text for cell in cells) for cells in rows]
    if any(marked[:1]) and not all(marked):
        return marked.index(False)
    if all(cells and cells[0].is_header for cells in rows) and not any(marked):
        return 0  # names down the left side, each beside its value
    reach = max((cell.rows for cell in rows[0]), default=1)
    return reach if reach < len(rows) and any(cell.columns > 1 for cell in rows[0]) else 1


def _heading(header: list[dict[int, Cell]], column: int) -> str:
    """All that stands above a column, such as "Sales 2024"."""
    return " ".join(dict.fromkeys(filter(None, (_text_at(row, column) for row in header))))


def _text_at(row: dict[int, Cell], column: int) -> str:
    if column in row:
        return row[column].text
    return next((cell.text for start, cell in row.items() if start < column < start + cell.columns), "")
