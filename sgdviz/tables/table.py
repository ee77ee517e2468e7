"""A user's table: finds the header and the numbers in a file as people really save it."""

import contextlib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from sgdviz.common.arrays import Ints
from sgdviz.common.errors import InputError, quoted
from sgdviz.common.wording import listed
from sgdviz.tables import numerals, summaries
from sgdviz.tables.cells import MAX_BYTES, Rows, text_rows
from sgdviz.tables.columns import TRUTH_WORDS, Column, Table
from sgdviz.tables.header import UNNAMED, Header, filled, find_header, is_numbered
from sgdviz.tables.separators import SPACES, WIDE_GAPS
from sgdviz.tables.statistics import closing_statistics

_TRUTHS = {"true": 1.0, "false": 0.0}


def _body(rows: Rows, header: Header, is_spaced: bool) -> dict[int, list[str]]:
    """The rows under the header by number, without blank ones, repeated headers and comments."""

    def is_comment(row: list[str]) -> bool:
        return row[0] == "#" if is_spaced else filled(row) == 1 and row[0].startswith("# ")

    # A row of data may well equal a header of numbers, such as 0,1,2.
    repeated = header.written if any(map(numerals.is_word, header.written)) else None
    return {
        number: row
        for number, row in enumerate(rows[header.data_start :], header.data_start + 1)
        if any(row) and row != repeated and not is_comment(row)
    }


def _even_out(body: Mapping[int, list[str]], header: Header, is_spaced: bool) -> None:
    """Pads short rows, except between spaces, where nothing shows which cell is missing."""
    width = len(header.names)
    measure = f"the {width} column names in row {header.data_start}"
    if not header.written:
        measure = f"the {width} of the other rows"
    for number, row in body.items():
        if len(row) == width:
            continue
        if any(row[width:]):
            mend = "name every column, and quote any value that holds the separator"
            raise InputError("file", f"Row {number} has more cells than {measure}; {mend}.")
        if is_spaced:
            mend = "write NA for a missing value, and quote any name that holds a space"
            raise InputError("file", f"Row {number} has fewer cells than {measure}; {mend}.")
        row += [""] * (width - len(row))


def _not_numbers(name: str, rows: Ints, cells: Sequence[str]) -> Column:
    """TRUE and FALSE as truth values, which count as 1 and 0; anything else as text."""
    words = sorted(cell for cell in set(cells) if cell.lower() not in numerals.MISSING)
    are_truths = all(word.lower() in _TRUTHS for word in words)
    codes = {word: _TRUTHS[word.lower()] if are_truths else k for k, word in enumerate(words)}
    values = np.array([codes.get(cell, np.nan) for cell in cells], float)
    return Column(name, rows, values, TRUTH_WORDS if are_truths else words, is_numeric=are_truths)


def _typed(columns: Mapping[str, Sequence[str]], rows: Ints, separator: str) -> dict[str, Column]:
    marks = {name: numerals.possible_marks(set(cells)) for name, cells in columns.items()}
    # Columns that leave no doubt about the decimal mark speak for the others.
    proven = {found[0] for found in marks.values() if len(found) == 1}
    if not separator:  # A workbook's true numbers say nothing about those typed as text.
        proven -= {"."}
    typed = {}
    for name, cells in columns.items():
        options = marks[name]
        if len(options) == 2:
            written = set("".join(cells)) & {".", ","}
            if len(proven) == 1:
                options = list(proven)
            elif not written or (written == {"."} and separator not in (";", "")):
                options = ["."]
        if len(options) == 1:
            typed[name] = Column(name, rows, np.array(numerals.read_numbers(cells, options[0])))
        else:
            typed[name] = _not_numbers(name, rows, cells)
    return typed


def _notes(header: Header, summary_rows: Mapping[int, str]) -> tuple[str, ...]:
    notes = []
    if not header.written:
        notes.append("No row names the columns, so they are numbered.")
    elif any(map(numerals.is_number, header.names)):
        notes.append(f"Row {header.data_start} is taken as the names of the columns.")
    if summary_rows:
        named = [f"{number} ({title})" for number, title in sorted(summary_rows.items())]
        rows = "rows" if len(named) > 1 else "row"
        notes.append(f"Summary {rows} left out: {listed(named, most=8)}.")
    return tuple(notes)


def _bare_table(body: Mapping[int, list[str]], header: Header, separator: str) -> Table:
    columns = {
        name: cells
        for name, cells in zip(header.names, zip(*body.values(), strict=False), strict=False)
        if any(cells) or not name.startswith(UNNAMED)
    }
    return Table(_typed(columns, np.array(list(body)), separator))


def _table(rows: Rows, separator: str) -> Table:
    """`separator` is empty for a workbook."""
    header, is_spaced = find_header(rows, separator), separator in (SPACES, WIDE_GAPS)
    body = _body(rows, header, is_spaced)
    summary_rows = summaries.take_other_totals(body)
    summary_rows |= summaries.take_closing_rows(body, rows, header, is_spaced)
    if not body:
        raise InputError("file", "The table needs a row of column names and rows of data under it.")
    _even_out(body, header, is_spaced)
    table = _bare_table(body, header, separator)
    blank_rows = {number for number, row in enumerate(rows, 1) if not any(row)}
    if found := closing_statistics(table, blank_rows):
        summary_rows |= found
        # Afresh, as a title among a column's numbers has made it text.
        table = _bare_table(
            {n: row for n, row in body.items() if n not in found}, header, separator
        )
    return Table(table.columns, _notes(header, summary_rows))


def _workbook_table(content: bytes) -> Table:
    from sgdviz.tables.workbooks import sheet_rows  # Late, as openpyxl is slow to load.

    sheets = {name: rows for name, rows in sheet_rows(content).items() if any(map(any, rows))}
    tables = {}
    for name, rows in sheets.items():
        with contextlib.suppress(InputError):
            tables[name] = _table(rows, "")
    # A few numbers on a sheet of notes are no rival to a table with a header.
    headed = {name: table for name, table in tables.items() if not is_numbered(table.names)}
    tables = headed or tables
    if len(tables) > 1:
        names = " and ".join(map(quoted, list(tables)[:2]))
        raise InputError("file", f"The sheets {names} both hold tables; keep one, or paste it.")
    return tables.popitem()[1] if tables else _table(max(sheets.values(), key=len, default=[]), "")


def load_table(source: str | os.PathLike[str] | bytes) -> Table:
    """A text or xlsx file, from its path or its bytes."""
    if not isinstance(source, bytes):
        try:
            with Path(source).open("rb") as file:
                source = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise InputError("file", f"{quoted(source, 200)}: {error.strerror}.") from None
    if len(source) > MAX_BYTES:
        raise InputError("file", "The table is over the limit of 50 MB; use fewer rows or columns.")
    is_zipped = source.startswith(b"PK\x03\x04")
    return _workbook_table(source) if is_zipped else _table(*text_rows(source))
