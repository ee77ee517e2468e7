"""A text file as rows of cells, with nothing yet made of them."""

import csv
import io
import itertools
import unicodedata

from sgdviz.common.errors import InputError
from sgdviz.common.text_files import decode
from sgdviz.tables.separators import count_numbers, find_separator, split

MAX_BYTES = 50 * 2**20
Rows = list[list[str]]
SAVE_AS = "save it as CSV UTF-8 or xlsx"
#: Put after the last line. Only an open quotation mark keeps it from being a row of its own.
_END = "\x1a"


def _swallowed_rows(row: list[str], separator: str) -> bool:
    """A cell may hold a line break, but not whole rows of the table."""
    text = separator.join(row)
    lines = [line.split(separator) for line in text.split("\n") if line]
    if len(lines) < 2 or not all(map(count_numbers, lines)):
        return False
    # A mark left in the text is the one that should have opened a later cell.
    return all(len(cells) == len(row) or ('"' in text and len(cells) > len(row)) for cells in lines)


def _open_quotation_mark(row: int) -> InputError:
    return InputError("file", f"Row {row} opens a quotation mark that it never closes; remove it.")


def text_rows(content: bytes) -> tuple[Rows, str]:
    """The rows, and what separated their cells."""
    text = unicodedata.normalize("NFC", decode(content)).replace("\ufeff", "").rstrip("\x1a\0")
    lost_its_lines = content.count(b"\n") > 1 and "\n" not in text
    if "\0" in text or lost_its_lines or (content.strip() and not text):
        raise InputError("file", f"The file is neither text nor an xlsx workbook; {SAVE_AS}.")
    first_lines = io.StringIO(text[: 2**18], newline=None)
    separator = find_separator([line for line in first_lines if line.strip()])
    rows: Rows = []
    try:
        for row in split(itertools.chain(io.StringIO(text, newline=None), [_END]), separator):
            if "\n" in "".join(row) and _swallowed_rows(row, separator):
                raise _open_quotation_mark(len(rows) + 1)
            rows.append([" ".join(cell.split()) for cell in row])
    except csv.Error:  # A cell of enormous length.
        raise _open_quotation_mark(len(rows) + 1) from None
    if rows.pop() != [_END]:
        raise _open_quotation_mark(len(rows) + 1)
    return rows, separator
