"""A user's table: finds the header and the numbers in a file as people really save it."""

import bisect
import contextlib
import itertools
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from sgdviz.common.arrays import Ints
from sgdviz.common.errors import InputError, quoted
from sgdviz.common.wording import listed
from sgdviz.tables import numerals, summaries
from sgdviz.tables.body import Body
from sgdviz.tables.cells import text_rows
from sgdviz.tables.columns import TRUTH_WORDS, Column, Table
from sgdviz.tables.header import TOO_FEW_ROWS, UNNAMED, Header, filled, find_header, is_numbered
from sgdviz.tables.limits import MAX_BYTES, check_size, over_the_limit
from sgdviz.tables.packed import Rows, Texts, in_batches
from sgdviz.tables.separators import SPACES, WIDE_GAPS
from sgdviz.tables.statistics import closing_statistics

_TRUTHS = {b"true": 1.0, b"false": 0.0}
_MISSING = {word.encode() for word in numerals.MISSING}
#: More rows than these would set off the garbage collector, which then walks the whole heap.
_ROWS_AT_ONCE = 200
_NAMED_SUMMARIES = 8
#: A column's cells, in batches that are each joined by tabs.
Batches = list[bytes]


def _body(rows: Rows, header: Header, is_spaced: bool) -> Body:
    """The rows under the header, without blank ones, repeated headers and comments."""

    def is_comment(row: list[str]) -> bool:
        return row[0] == "#" if is_spaced else filled(row) == 1 and row[0].startswith("# ")

    # A row of data may well equal a header of numbers, such as 0,1,2.
    repeated = header.written if any(map(numerals.is_word, header.written)) else None
    is_data = np.fromiter((any(r) and r != repeated and not is_comment(r) for r in rows), bool)
    is_data[: header.data_start] = False
    return Body(rows, is_data)


def _evened_out(body: Body, header: Header, is_spaced: bool) -> Iterator[list[str]]:
    """Pads short rows, except between spaces, where nothing shows which cell is missing."""
    width = len(header.names)
    measure = f"the {width} column names in row {header.data_start}"
    if not header.written:
        measure = f"the {width} of the other rows"
    for number, row in body:
        if len(row) == width:
            yield row
            continue
        if any(row[width:]):
            mend = "name every column, and quote any value that holds the separator"
            raise InputError("file", f"Row {number} has more cells than {measure}; {mend}.")
        if is_spaced:
            mend = "write NA for a missing value, and quote any name that holds a space"
            raise InputError("file", f"Row {number} has fewer cells than {measure}; {mend}.")
        yield row[:width] + [""] * (width - len(row))


def _by_column(body: Body, header: Header, is_spaced: bool) -> dict[str, Batches]:
    """Without the columns that have neither a name nor a value."""
    check_size(cells=len(body) * len(header.names))
    columns: dict[str, Batches] = {name: [] for name in header.names}
    for rows in in_batches(_evened_out(body, header, is_spaced), _ROWS_AT_ONCE):
        for batches, cells in zip(columns.values(), zip(*rows, strict=True), strict=True):
            batches.append("\t".join(cells).encode())
    return {
        name: batches
        for name, batches in columns.items()
        if not name.startswith(UNNAMED) or any(_cells(batches))
    }


def _cells(batches: Batches) -> Iterator[str]:
    return itertools.chain.from_iterable(batch.decode().split("\t") for batch in batches)


def _words(batches: Batches) -> list[bytes]:
    """The different ones, in order. As UTF-8 they sort alike, in half the room of strings."""
    cells = sorted(cell for batch in batches for cell in set(batch.split(b"\t")))
    return [cell for cell, _ in itertools.groupby(cells) if cell.lower() not in _MISSING]


def _not_numbers(name: str, rows: Ints, batches: Batches) -> Column:
    """TRUE and FALSE as truth values, which count as 1 and 0; anything else as text."""
    words = _words(batches)
    are_truths = all(word.lower() in _TRUTHS for word in words)

    def value_of(cell: bytes) -> float:
        if cell.lower() in _MISSING:
            return np.nan
        return _TRUTHS[cell.lower()] if are_truths else bisect.bisect_left(words, cell)

    values = np.concatenate([np.fromiter(map(value_of, b.split(b"\t")), float) for b in batches])
    batches.clear()  # To make room for the words.
    texts = TRUTH_WORDS if are_truths else Texts(map(bytes.decode, words))
    return Column(name, rows, values, texts, is_numeric=are_truths)


def _typed(columns: Mapping[str, Batches], rows: Ints, separator: str) -> dict[str, Column]:
    marks = {name: numerals.possible_marks(_cells(batches)) for name, batches in columns.items()}
    # Columns that leave no doubt about the decimal mark speak for the others.
    proven = {found[0] for found in marks.values() if len(found) == 1}
    if not separator:  # A workbook's true numbers say nothing about those typed as text.
        proven -= {"."}
    typed = {}
    for name, batches in columns.items():
        options = marks[name]
        if len(options) == 2:
            written = numerals.marks_in(_cells(batches))
            if len(proven) == 1:
                options = list(proven)
            elif not written or (written == {"."} and separator not in (";", "")):
                options = ["."]
        if len(options) == 1:
            typed[name] = Column(name, rows, numerals.read_numbers(_cells(batches), options[0]))
        else:
            typed[name] = _not_numbers(name, rows, batches)
    return typed


def _notes(header: Header, summary_rows: Mapping[int, str]) -> tuple[str, ...]:
    notes = []
    if not header.written:
        notes.append("No row names the columns, so they are numbered.")
    elif any(map(numerals.is_number, header.names)):
        notes.append(f"Row {header.data_start} is taken as the names of the columns.")
    if summary_rows:
        first = sorted(summary_rows)[:_NAMED_SUMMARIES]
        named = [f"{number} ({summary_rows[number]})" for number in first]
        named += [""] * (len(summary_rows) - len(named))  # These are only counted.
        rows = "rows" if len(named) > 1 else "row"
        notes.append(f"Summary {rows} left out: {listed(named, _NAMED_SUMMARIES)}.")
    return tuple(notes)


def _table(rows: Rows, separator: str) -> Table:
    """`separator` is empty for a workbook."""
    header, is_spaced = find_header(rows, separator), separator in (SPACES, WIDE_GAPS)
    body = _body(rows, header, is_spaced)
    summary_rows = summaries.take_other_totals(body)
    summary_rows |= summaries.take_closing_rows(body, header, is_spaced)
    if not body:
        raise InputError("file", TOO_FEW_ROWS)

    def bare_table() -> Table:
        return Table(_typed(_by_column(body, header, is_spaced), body.numbers, separator))

    table = bare_table()
    if found := closing_statistics(table, body.follows_gap):
        summary_rows |= found
        body.remove(found)
        del table  # Two at once would double the memory.
        table = bare_table()  # Afresh, as a title among a column's numbers has made it text.
    return Table(table.columns, _notes(header, summary_rows))


def _workbook_table(content: bytes) -> Table:
    from sgdviz.tables.workbooks import sheet_rows  # Late, as openpyxl is slow to load.

    sheets = sheet_rows(content)
    if len(sheets) < 2:
        return _table(next(iter(sheets.values()), Rows([])), "")
    are_headed = {}
    for name, rows in sheets.items():
        with contextlib.suppress(InputError):
            are_headed[name] = not is_numbered(_table(rows, "").names)
    # A few numbers on a sheet of notes are no rival to a table with a header.
    rivals = [name for name in are_headed if are_headed[name]] or list(are_headed)
    if len(rivals) > 1:
        names = " and ".join(map(quoted, rivals[:2]))
        raise InputError("file", f"The sheets {names} both hold tables; keep one, or paste it.")
    return _table(sheets[rivals[0]] if rivals else max(sheets.values(), key=len), "")


def load_table(source: str | os.PathLike[str] | bytes) -> Table:
    """A text or xlsx file, from its path or its bytes."""
    if not isinstance(source, bytes):
        try:
            with Path(source).open("rb") as file:
                source = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise InputError("file", f"{quoted(source, 200)}: {error.strerror}.") from None
    if len(source) > MAX_BYTES:
        raise over_the_limit("50 MB")
    is_zipped = source.startswith(b"PK\x03\x04")
    return _workbook_table(source) if is_zipped else _table(*text_rows(source))
