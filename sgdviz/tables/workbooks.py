"""An xlsx workbook as rows of cells, as they look on the screen.

openpyxl reads the styles and each cell. Its own walk over a sheet keeps something of every row,
and pads each to its last formatted cell, so the walk is done here.
"""

import contextlib
import io
import unicodedata
import warnings
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, ROW_TAG, WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from sgdviz.common.errors import InputError
from sgdviz.tables.cells import SAVE_AS
from sgdviz.tables.limits import LONGEST_ROW, MAX_BYTES, MOST_COLUMNS, check_size, too_long
from sgdviz.tables.numerals import UNCALCULATED
from sgdviz.tables.packed import Rows, Texts
from sgdviz.tables.xml_parts import Archive, elements, too_intricate

_MERGE_TAG, _STRING_TAG, _RUN_TAG, _TEXT_TAG = (
    f"{{{SHEET_MAIN_NS}}}{name}" for name in ("mergeCell", "si", "r", "t")
)
_MOST_MERGES, _MOST_PARTS = 500_000, 10_000
#: By top row and column: the bottom row of cells that are merged downwards.
Merges = dict[int, dict[int, int]]


def _as_text(value: object) -> str:
    if isinstance(value, str):  # Excel spells a carriage return _x000D_.
        return " ".join(unicodedata.normalize("NFC", unescape(value)).split())
    text = "" if value is None else str(value)
    # A true number of three decimals must not look as if it had a thousands mark.
    return text + "0" if isinstance(value, float) and text[-4:-3] == "." else text


def _put(row: list[str], column: int, text: str) -> None:
    if text:
        check_size(columns=column)
    if column <= MOST_COLUMNS:
        row += [""] * (column - len(row))
        row[column - 1] = text


def _row(element: Element, parser: WorkSheetParser, number: int) -> list[str]:
    row: list[str] = []
    parser.col_counter = length = 0
    for each in element:
        cell = parser.parse_cell(each)
        length += len(str(cell["value"] or ""))
        if length > LONGEST_ROW:
            raise too_long(number)
        text = _as_text(cell["value"])
        if cell["value"] is None and each.get("t") != "str" and each.find(FORMULA_TAG) is not None:
            text = UNCALCULATED
        _put(row, cell["column"], text)
    return row


def _rows(source: IO[bytes], parser: WorkSheetParser, merges: Merges) -> Iterator[list[str]]:
    """Fills in `merges`, which a sheet lists after its rows."""
    count = merged = 0
    for element in elements(source, depth=2):
        if element.tag == ROW_TAG:
            number = int(float(element.get("r", count + 1)))
            check_size(rows=number)
            if number > count:
                yield from [[]] * (number - count - 1)
                yield _row(element, parser, number)
                count = number
        elif element.tag == _MERGE_TAG:
            column, top, _, bottom = range_boundaries(element.get("ref"))
            if column and top and bottom > top:
                merges.setdefault(top, {})[column] = bottom
                merged += 1
            if merged > _MOST_MERGES:
                raise too_intricate()


def _filled_down(rows: Rows, merges: Merges) -> Iterator[list[str]]:
    above: list[tuple[int, int, str]] = []
    for number, row in enumerate(rows, 1):
        if any(row):
            above = [(column, bottom, text) for column, bottom, text in above if number <= bottom]
            for column, _, text in above:
                _put(row, column, text)
            if sum(map(len, row)) > LONGEST_ROW:
                raise too_long(number)
        for column, bottom in merges.get(number, {}).items():
            above.append((column, bottom, "".join(row[column - 1 : column])))
        yield row


def _shared_strings(reader: ExcelReader) -> Iterator[str]:
    if part := reader.package.find(SHARED_STRINGS):
        with reader.archive.open(part.PartName[1:]) as source:
            strings = (each for each in elements(source, depth=1) if each.tag == _STRING_TAG)
            for count, string in enumerate(strings, 1):
                check_size(cells=count)
                runs = (string, *string.findall(_RUN_TAG))  # A run has a font of its own.
                yield "".join(run.findtext(_TEXT_TAG, "") for run in runs).replace("x005F_", "")


def _opened(content: bytes) -> ExcelReader:
    if content.count(b"PK\x01\x02") > _MOST_PARTS:  # What starts each entry of a zip's index.
        raise too_intricate()
    reader = ExcelReader(io.BytesIO(content), read_only=True, keep_links=False)
    reader.archive = Archive(io.BytesIO(content))
    if sum(entry.file_size for entry in reader.archive.infolist()) > 4 * MAX_BYTES:
        raise InputError("file", "The workbook unpacks to over 200 MB; save it as CSV.")
    reader.read_manifest()
    reader.read_workbook()
    apply_stylesheet(reader.archive, reader.wb)
    return reader


@contextlib.contextmanager
def _as_refusals() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        raise InputError("file", f"The file is not a readable xlsx workbook; {SAVE_AS}.") from error


@_as_refusals()
def sheet_rows(content: bytes) -> dict[str, Rows]:
    """The rows of each visible sheet that has any, by its name. The limits are for all together."""
    reader = _opened(content)
    book, strings = reader.wb, Texts(_shared_strings(reader))
    parser = WorkSheetParser(
        None, strings, True, book.epoch, book._date_formats, book._timedelta_formats
    )
    paths = {
        link.target: sheet.name
        for sheet, link in reader.parser.find_sheets()
        if sheet.state == "visible" and link.target in reader.valid_files
    }
    sheets: dict[str, Rows] = {}
    for path, name in paths.items():
        merges: Merges = {}
        with reader.archive.open(path) as source:
            rows = Rows(_rows(source, parser, merges))
        sheets[name] = Rows(_filled_down(rows, merges)) if merges else rows
        check_size(
            rows=sum(map(len, sheets.values())),
            cells=sum(each.cells for each in sheets.values()),
            text=sum(each.size for each in sheets.values()),
        )
    return {name: rows for name, rows in sheets.items() if any(map(any, rows))}
