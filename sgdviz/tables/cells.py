"""A text file as rows of cells, with nothing yet made of them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator

from sgdviz.common.errors import InputError
from sgdviz.common.text_files import decode
from sgdviz.tables.limits import LONGEST_ROW, too_long
from sgdviz.tables.packed import Rows
from sgdviz.tables.separators import count_numbers, find_separator, split

SAVE_AS = "save it as CSV UTF-8 or xlsx"
#: Put after the last line. Only an open quotation mark keeps it from being a row of its own.
_END = "\x1a"
_SPACE = re.compile(r"\s")
#: Whole lines of about 64 kB, or enough of one line to show that it is too long.
_BLOCK = re.compile(rf".{{1,{2**16}}}[^\r\n]{{0,{LONGEST_ROW}}}\r?\n?", re.DOTALL)
#: How text begins that holds data but no rows of cells. Cut into cells, it would be nonsense.
_OTHER_FORMATS = {
    "JSON": re.compile(r'\s*[\[{]\s*["\[{]'),
    "ARFF": re.compile(r"(?i)\s*(?:%[^\n]*\n\s*)*@relation\s"),
    "LIBSVM": re.compile(r"[-+.\d]+(?: +[1-9]\d*:[-+.\de]+){2,} *\r?\n"),
}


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


def _lines(text: str) -> Iterator[str]:
    """A block at a time, as each copy of the whole text may take four times the file's size."""
    for block in _BLOCK.finditer(text):
        tidy = unicodedata.normalize("NFC", block[0]).replace("\ufeff", "")
        yield from io.StringIO(tidy, newline=None)


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    number, length, has_ended = 1, 0, False

    def lines() -> Iterator[str]:
        nonlocal length, has_ended
        for line in _lines(text):
            length += len(line)
            if length > LONGEST_ROW:
                raise too_long(number)
            yield line
        has_ended = True
        yield _END

    try:
        for row in split(lines(), separator):
            if has_ended:
                if row == [_END]:
                    return
                break
            if _SPACE.search(whole := "".join(row)):
                if "\n" in whole and _swallowed_rows(row, separator):
                    break
                row = [" ".join(cell.split()) for cell in row]
            # Markdown and consoles rule a line under the header. It counts as a blank row.
            is_rule = "---" in whole and not whole.strip("-+|: ")
            yield [""] * len(row) if is_rule else row
            number, length = number + 1, 0
    except csv.Error:  # A cell of enormous length.
        pass
    raise _open_quotation_mark(number)


def text_rows(content: bytes) -> tuple[Rows, str]:
    """The rows, and what separated their cells."""
    text = decode(content).rstrip("\x1a\0\ufeff")
    lost_its_lines = content.count(b"\n") > 1 and "\n" not in text
    if "\0" in text or lost_its_lines or (content.strip() and not text):
        raise InputError("file", f"The file is neither text nor an xlsx workbook; {SAVE_AS}.")
    for name, beginning in _OTHER_FORMATS.items():
        if beginning.match(text[: 2**16]):
            raise InputError("file", f"The file is in the {name} format; {SAVE_AS}.")
    separator = find_separator([line for line in _lines(text[: 2**18]) if line.strip()])
    return Rows(_rows(text, separator)), separator
