"""A user's table: finds the header and the numbers in a file as people really save it."""

import contextlib
import itertools
import os
import re
import statistics
from pathlib import Path

import pandas as pd

from sgdviz.errors import InputError, quoted
from sgdviz.learning import numerals
from sgdviz.learning.cells import MAX_BYTES, Rows, sheet_rows, text_rows

#: What a column with no name is called, before its number.
UNNAMED = "unnamed "
_MOST_COLUMNS = 1000
_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|mean|average):?", re.IGNORECASE)


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _header_at(rows: Rows) -> int:
    """The fullest row with words over the numbers, above the first row of data."""
    sample = list(itertools.islice(filter(any, rows), 200))
    if len(sample) < 2:
        raise InputError("file", "The table needs a row of column names and rows of data under it.")
    lower = sample[len(sample) // 3 or 1 :]
    columns = enumerate(itertools.zip_longest(*lower, fillvalue=""))
    usual = statistics.median_high(map(_filled, lower))
    numeric = [at for at, cells in columns if numerals.mostly_numbers(cells)]
    if not numeric:
        raise InputError(
            "file",
            "No column holds plain numbers; separate the columns by commas, semicolons or tabs, "
            "and leave units out of the cells.",
        )
    best, found = usual // 2, None
    for index, row in enumerate(rows):
        if any(numerals.is_word(row[at]) for at in numeric if at < len(row)):
            follows_gap = found is not None and not any(rows[index - 1])
            if _filled(row) > best or (_filled(row) == best and follows_gap):
                best, found = _filled(row), index
        elif _filled(row) >= usual and any(row[at] for at in numeric if at < len(row)):
            break
    if found is None:
        raise InputError("file", "No row names all the columns; add one above the numbers.")
    return found


def _names(header: list[str]) -> list[str]:
    names = [name or f"{UNNAMED}{at + 1}" for at, name in enumerate(header)]
    if len(names) > _MOST_COLUMNS:
        raise InputError("file", f"The table has over {_MOST_COLUMNS:,} columns; remove some.")
    for name in {name for name in names if names.count(name) > 1}:
        raise InputError("file", f"Two columns are called {quoted(name)}; rename one of them.")
    return names


def _body(rows: Rows, start: int) -> dict[int, list[str]]:
    """The data by row number, without blank rows, repeated headers, comments and closing notes."""
    header = rows[start]
    body = {
        number: row
        for number, row in enumerate(rows[start + 1 :], start + 2)
        if any(row) and row != header and not (row[0].startswith("# ") and _filled(row) == 1)
    }
    while body:
        number = next(reversed(body))
        first = next(filter(None, body[number]))
        is_short = len(body[number]) < len(header) or not any(rows[number - 2])
        is_note = is_short and _filled(body[number]) == 1 and numerals.is_word(first)
        is_summary = _SUMMARY.fullmatch(first) and sum(first in row for row in body.values()) == 1
        if not (is_note or is_summary):
            break
        del body[number]
    for number, row in body.items():
        if any(row[len(header) :]):
            raise InputError(
                "file",
                f"Row {number} has more cells than the {len(header)} column names in row "
                f"{start + 1}; name every column, and quote any value that holds the separator.",
            )
        row += [""] * (len(header) - len(row))
    return body


def _table(rows: Rows, separator: str) -> pd.DataFrame:
    start = _header_at(rows)
    body = _body(rows, start)
    columns = {
        name: cells
        for name, cells in zip(_names(rows[start]), zip(*body.values(), strict=False), strict=False)
        if any(cells) or not name.startswith(UNNAMED)
    }
    marks = {name: numerals.possible_marks(set(cells)) for name, cells in columns.items()}
    # Columns that leave no doubt about the decimal mark speak for the others.
    proven = {found[0] for found in marks.values() if len(found) == 1}
    if not separator:  # A workbook's true numbers say nothing about those typed as text.
        proven -= {"."}
    table: dict[str, object] = {}
    for name, cells in columns.items():
        options = marks[name]
        if len(options) == 2:
            written = set("".join(cells)) & {".", ","}
            if len(proven) == 1:
                options = list(proven)
            elif not written or (written == {"."} and separator in (",", "\t", "|")):
                options = ["."]
        if len(options) == 1:
            table[name] = numerals.read_numbers(cells, options[0])
        else:
            table[name] = [None if cell.lower() in numerals.MISSING else cell for cell in cells]
    return pd.DataFrame(table, index=pd.Index(list(body), name="row"))


def _workbook_table(content: bytes) -> pd.DataFrame:
    sheets = {name: rows for name, rows in sheet_rows(content).items() if any(map(any, rows))}
    tables = {}
    for name, rows in sheets.items():
        with contextlib.suppress(InputError):
            tables[name] = _table(rows, "")
    if len(tables) > 1:
        names = " and ".join(map(quoted, list(tables)[:2]))
        raise InputError("file", f"The sheets {names} both hold tables; keep one, or paste it.")
    return tables.popitem()[1] if tables else _table(max(sheets.values(), key=len, default=[]), "")


def read_table(source: str | os.PathLike[str] | bytes) -> pd.DataFrame:
    """A CSV, TSV or xlsx file, from its path or its bytes. The index is the row in the file.

    A column becomes numbers only where it can be read in just one way. Otherwise it stays text,
    and `train` says why if it is needed.

    >>> read_table(b"Trial 4\\n\\nmass;kind\\n1,5;a\\nNA;b\\n")["mass"].tolist()
    [1.5, nan]
    """
    if not isinstance(source, bytes):
        try:
            with Path(source).open("rb") as file:
                source = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise InputError("file", f"{quoted(source, 200)}: {error.strerror}.") from None
    if len(source) > MAX_BYTES:
        raise InputError("file", "The table is over the limit of 50 MB; use fewer rows or columns.")
    return (
        _workbook_table(source) if source.startswith(b"PK\x03\x04") else _table(*text_rows(source))
    )
