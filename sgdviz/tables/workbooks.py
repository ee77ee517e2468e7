"""An xlsx workbook as rows of cells, as they look on the screen."""

import io
import re
import unicodedata
import warnings
import zipfile

import openpyxl
from openpyxl.utils import coordinate_to_tuple, range_boundaries
from openpyxl.utils.escape import unescape

from sgdviz.common.errors import InputError
from sgdviz.tables.cells import MAX_BYTES, SAVE_AS, Rows
from sgdviz.tables.numerals import UNCALCULATED

# openpyxl tells of neither of these in the mode that reads a large sheet in little memory.
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_FORMULA_WITHOUT_VALUE = re.compile(
    rb'<c r="([A-Z]+\d+)"(?![^>]*t="str")[^>]*><f[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)


def _as_text(value: object) -> str:
    if isinstance(value, str):  # Excel spells a carriage return _x000D_.
        return " ".join(unicodedata.normalize("NFC", unescape(value)).split())
    text = "" if value is None else str(value)
    # A true number of three decimals must not look as if it had a thousands mark.
    return text + "0" if isinstance(value, float) and text[-4:-3] == "." else text


def _put(row: list[str], column: int, text: str) -> None:
    row += [""] * (column - len(row))
    row[column - 1] = text


def _mark_formulas(rows: Rows, xml: bytes) -> None:
    for place in _FORMULA_WITHOUT_VALUE.findall(xml):
        row, column = coordinate_to_tuple(place.decode())
        _put(rows[row - 1], column, UNCALCULATED)


def _fill_merged_cells_down(rows: Rows, xml: bytes) -> None:
    for area in _MERGED.findall(xml):
        column, top, _, bottom = range_boundaries(area.decode())
        for row in rows[top:bottom]:
            if any(row):
                _put(row, column, "".join(rows[top - 1][column - 1 : column]))


def _read(content: bytes, archive: zipfile.ZipFile) -> dict[str, Rows]:
    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    sheets = {}
    for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
        sheet.reset_dimensions()  # Some programs state a wrong size.
        rows = [list(map(_as_text, row)) for row in sheet.values]
        xml = archive.read(sheet._worksheet_path)
        _mark_formulas(rows, xml)
        _fill_merged_cells_down(rows, xml)
        sheets[sheet.title] = rows
    return sheets


def sheet_rows(content: bytes) -> dict[str, Rows]:
    """The rows of each visible sheet, by its name."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > 4 * MAX_BYTES:
                raise InputError("file", "The workbook unpacks to over 200 MB; save it as CSV.")
            with warnings.catch_warnings(action="ignore"):
                return _read(content, archive)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        raise InputError("file", f"The file is not a readable xlsx workbook; {SAVE_AS}.") from error
