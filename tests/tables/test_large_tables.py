"""Reading takes memory in step with the table, and stops at a limit."""

import gc
import io
import zipfile

import numpy as np
import openpyxl
import pytest

from sgdviz import InputError
from sgdviz.tables import limits
from sgdviz.tables.table import load_table
from tests.memory import at_most

SPACE = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
STRINGS = (
    '<Override PartName="/xl/sharedStrings.xml" ContentType="application/'
    'vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"/></Types>'
)
NAMES = '<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>'
ROW = "<row><c><v>1</v></c><c><v>2</v></c></row>"


def workbook(rows, after="", strings="", styles="", before=""):
    """As XML, which openpyxl would be slow to write. The names are `a` and, in two fonts, `bc`."""
    plain, packed = io.BytesIO(), io.BytesIO()
    openpyxl.Workbook().save(plain)
    with zipfile.ZipFile(plain) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    parts["xl/worksheets/sheet1.xml"] = (
        f"{before}<worksheet {SPACE}><sheetData>{NAMES}{rows}</sheetData>{after}</worksheet>"
    )
    names = "<si><t>a</t></si><si><r><t>b</t></r><r><t>c</t></r><rPh><t>sound</t></rPh></si>"
    parts["xl/sharedStrings.xml"] = f"<sst {SPACE}>{names}{strings}</sst>"
    parts["xl/styles.xml"] = parts["xl/styles.xml"].replace("</cellXfs>", f"{styles}</cellXfs>")
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("</Types>", STRINGS)
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)
    return packed.getvalue()


@pytest.fixture(autouse=True, scope="module")
def _imported():
    load_table(workbook(ROW * 3))
    load_table("a,b\n1,wörd\n3,wörd\n".encode())


def test_a_number_takes_few_bytes_more_than_its_own():
    values = np.random.default_rng(0).integers(-9999, 9999, (2000, 100)) / 100
    file = io.BytesIO()
    np.savetxt(file, values, "%.2f", ",")
    with at_most(10):
        table = load_table(file.getvalue())
    assert (np.column_stack([table[name].values for name in table.names]) == values).all()


def test_a_long_table_of_different_words_takes_little_for_each_row():
    words = [f"wörd {n * 7919 % 20_000}" for n in range(20_000)]
    content = "".join(["n,name\r\n", *(f"{n % 7},{word}\r\n" for n, word in enumerate(words))])
    with at_most(8):
        column = load_table(content.encode())["name"]
    assert list(column.written(column.values)) == words
    assert list(column.words) == sorted(words)
    assert column.rows[-1] == 20_001


def test_formatting_in_the_last_column_is_passed_over():
    cells = '<c r="A{0}"><v>{0}</v></c><c r="B{0}"><v>2</v></c><c r="XFD{0}" s="0"/>'
    content = workbook("".join(f"<row>{cells.format(n)}</row>" for n in range(2, 502)))
    with at_most(4):
        table = load_table(content)
    assert (table.names, table["a"].values.tolist()) == (["a", "bc"], list(range(2, 502)))


def test_empty_columns_do_not_count_and_nameless_ones_are_kept(monkeypatch):
    monkeypatch.setattr(limits, "MOST_CELLS", 5000)
    table = load_table(b"a,b" + b"," * 900 + b"\n" + (b"1,2,3" + b"," * 899 + b"\n") * 100)
    assert (table.names, len(table)) == (["a", "b", "unnamed 3"], 100)


def test_merged_cells_are_filled_down_and_formulas_with_no_value_are_marked():
    rows = ROW + "<row><c/><c><f>1+1</f></c></row>" + "<row><c/><c><v>5</v></c></row>" * 2
    table = load_table(workbook(rows, '<mergeCells><mergeCell ref="A2:A4"/></mergeCells>'))
    np.testing.assert_equal(table["a"].values, [1, 1, 1, np.nan])
    assert list(table["bc"].written(table["bc"].values)) == ["2", "=(no value)", "5", "5"]


WIDE = b"1," * 199 + b"1\n"
LONG_TEXT = f"<si><t>{'x' * 30_000}</t></si>"
TOO_LARGE = {
    "long": (lambda: b"a,b\n" + b"1,2\n" * 200_000, "5,000 rows"),
    "blank": (lambda: b"a,b\n1,2\n" + b"\n" * 10**6, "5,000 rows"),
    "wide": (lambda: (b"12," * 20_000 + b"1\n") * 20, "1,000 columns"),
    "many cells": (lambda: (b"1," * 49 + b"1\n") * 4000, "50,000 cells"),
    "short rows under many names": (lambda: WIDE * 200 + b"1\n" * 3000, "50,000 cells"),
    "one cell": (lambda: b"a,b\n1,2\n3," + b"x" * 3 * 10**6, "Row 3 has over"),
    "one row of many lines": (lambda: b"a,b\n1,2\n" + b'"some\nwords",' * 10**5, "Row 3 has over"),
    "a far row": (lambda: workbook(ROW.replace("<row", '<row r="900000000"')), "5,000 rows"),
    "a far cell": (lambda: workbook('<row><c r="XFD2"><v>1</v></c></row>'), "1,000 columns"),
    "a shared text": (
        lambda: workbook('<row><c t="s"><v>2</v></c></row>' * 4000, strings=LONG_TEXT),
        "unpacked text",
    ),
    "empty cells": (lambda: workbook(f"<row>{'<c/>' * 10**6}</row>"), "too much formatting"),
    "styles": (lambda: workbook(ROW, styles="<xf/>" * 10**6), "too much formatting"),
    "entities": (lambda: workbook(ROW * 3, before="<!DOCTYPE worksheet []>"), "not a readable"),
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_a_file_past_a_limit_is_refused_in_little_memory(name, monkeypatch):
    for limit, value in dict(MOST_ROWS=5000, MOST_CELLS=50_000, _MOST_TEXT=2**21).items():
        monkeypatch.setattr(limits, limit, value)
    make, cause = TOO_LARGE[name]
    content = make()
    with at_most(25), pytest.raises(InputError, match=cause):
        load_table(content)


def test_reading_more_rows_brings_no_more_collections_of_garbage():
    content = b"a,b\n" + b"1,2\n3,4\n" * 25_000
    before = gc.get_stats()[0]["collections"]
    load_table(content)
    assert gc.get_stats()[0]["collections"] - before < 20
