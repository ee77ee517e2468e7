"""A CSV, TSV or xlsx file as rows of text, with nothing yet made of them."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections import Counter

from sgdviz.errors import InputError
from sgdviz.text_files import decode

MAX_BYTES = 50 * 2**20
Rows = list[list[str]]
_SAVE_AS = "save it as CSV or xlsx"


def _separator(lines: list[str]) -> str:
    """The first that splits most lines alike. The comma is last, as it also marks decimals."""
    for separator in "\t;|,":
        widths = [len(row) for row in csv.reader(lines, delimiter=separator)]
        usual, count = Counter(widths).most_common(1)[0]
        if usual > 1 and (count > len(widths) / 2 or min(widths[-len(widths) // 2 :]) > 1):
            return separator
    return ","


def text_rows(content: bytes) -> tuple[Rows, str]:
    """The rows, and what separated their cells."""
    text = unicodedata.normalize("NFC", decode(content)).replace("\ufeff", "").rstrip("\x1a\0")
    if "\0" in text or (content.strip() and not text):
        raise InputError("file", f"The file is neither text nor an xlsx workbook; {_SAVE_AS}.")
    rows: Rows = []
    try:
        lines = [line for line in text[: 2**20].splitlines() if line.strip()]
        separator = _separator(lines[:200] or [""])
        lines_in_full = io.StringIO(text, newline=None)
        reader, line = csv.reader(lines_in_full, delimiter=separator, skipinitialspace=True), 0
        for row in reader:
            # A cell may hold a line break, but not whole rows of the table.
            if reader.line_num > line + 1 and any(
                cell.count(separator) >= max(len(row), 3) and "\n" in cell for cell in row
            ):
                raise csv.Error
            line = reader.line_num
            rows.append([" ".join(cell.split()) for cell in row])
    except csv.Error:
        message = f"Row {len(rows) + 1} opens a quotation mark that it never closes; remove it."
        raise InputError("file", message) from None
    return rows, separator


def _as_text(value: object) -> str:
    text = "" if value is None else " ".join(unicodedata.normalize("NFC", str(value)).split())
    # A true number of three decimals must not look as if it had a thousands mark.
    return text + "0" if isinstance(value, float) and re.search(r"\.\d{3}$", text) else text


def sheet_rows(content: bytes) -> dict[str, Rows]:
    """The rows of each visible sheet, by its name."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(entry.file_size for entry in archive.infolist())
        if unpacked > 4 * MAX_BYTES:
            raise InputError("file", "The workbook unpacks to over 200 MB; save it as CSV.")
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = {}
            for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
                sheet.reset_dimensions()  # Some programs state a wrong size.
                sheets[sheet.title] = [list(map(_as_text, row)) for row in sheet.values]
            return sheets
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        raise InputError(
            "file", f"The file is not a readable xlsx workbook; {_SAVE_AS}."
        ) from error
