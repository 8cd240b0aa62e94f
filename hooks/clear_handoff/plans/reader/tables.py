"""Reads tables, and turns their rows into lines like a list's."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from . import statuses
from .labels import label_of
from .marks import Marked
from .vocabulary import INDEX_COLUMNS, KINDS, STATUS_COLUMNS, UNTICKED, Kind, is_cjk


class Table(NamedTuple):
    header: list[str]  # In lower case.
    rows: list[list[str]]


def cells(line: str) -> list[str]:
    line = line.strip().replace("**", "").replace("\\|", "\0").removeprefix("|").removesuffix("|")
    return [cell.strip().replace("\0", "|") for cell in line.split("|")]


def is_rule(line: str) -> bool:
    """Whether this is the line below a table's header. A row of empty cells, "| - | - |", is not."""
    if "|" not in line or line.strip("|-: \t"):
        return False
    return "--" in line.replace(":", "-") or "|-|" in line.replace(":", "-")


def tables_in(body: str) -> list[Table]:
    tables = []
    table: Table | None = None
    above = ""
    for line in body.split("\n"):
        if "|" not in line:
            table = None
        elif table:
            table.rows.append(cells(line))
        elif "|" in above and "-" in line and not line.strip("|-: \t"):
            table = Table([cell.lower() for cell in cells(above)], [])
            tables.append(table)
        above = line
    return tables


def kind_of_rows(table: Table) -> Kind | None:
    """What the header calls the rows, as in "| # | Phase | Status |"."""
    subjects = (cell for cell in table.header if cell not in INDEX_COLUMNS + STATUS_COLUMNS)
    word = next(subjects, "").removesuffix("s").partition(" ")[0]
    if is_cjk(word) and word not in KINDS:
        word = word[:2]
    return KINDS.get(word)


def lines_of(table: Table) -> Iterator[Marked]:
    """Each row as the line that it would be in a list, and the status in its status column."""
    column = _status_column(table)
    for row in table.rows:
        if column is None:
            line, status = _as_line(row), None
        else:
            line = _as_line(row[:column] + row[column + 1 :])
            value = row[column] if column < len(row) else ""
            status = statuses.of_value(value) or UNTICKED
        if line:
            yield Marked(line, status)


def _status_column(table: Table) -> int | None:
    for word in STATUS_COLUMNS:
        for column, cell in enumerate(table.header):
            if cell.rstrip("?").endswith(word):
                return column
    return None


def _as_line(row: list[str]) -> str:
    """The first cell that has text. If that is only a label, the next is the name."""
    first, second, *_ = [*filter(None, row), "", ""]
    if not second:
        return first
    label = label_of(first + ".")
    bare = first.rstrip(".")
    is_label = label.number and label.end >= len(bare)
    is_numeral = len(first) < 4 and label_of(f"phase {first}").kind  # "II", "B"
    if not (is_label or is_numeral):
        return first
    separator = ":" if label.end and not first[0].isdecimal() else "."
    return f"{bare}{separator} {second}"
