"""Numbers as people write them: 1234.5, 1,234.5, 1.234,5 or 1 234,5."""

import itertools
import math
import re
from collections.abc import Callable, Iterable

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.common.errors import InputError, quoted
from sgdviz.tables.packed import in_batches

#: What stands for "no value" in any column, and what does so only among numbers.
MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "<na>", "#nv", "?"})
NO_NUMBER = MISSING | {"none", "-", "--", "–", "—", ".", "..", "n.a.", "missing", "\\n"}
#: Stands in a workbook's cell whose formula was never worked out.
UNCALCULATED = "=(no value)"


def _pattern(mark: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{thousands} '’]\d{{3}})+)"
    return re.compile(rf"[-+−]?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][-+−]?\d+)?", re.ASCII)


_WITH_UNIT = re.compile(r"[-+−]?([$€£¥]?) ?[-+−]?\d[\d.,' ]*(\D{0,8})")
#: By decimal mark.
_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_TO_PYTHON = {
    ".": str.maketrans("−", "-", ", '’"),
    ",": str.maketrans("−,", "-.", ". '’"),
}
#: To the patterns these digits are all alike, so many numbers have few shapes to check.
_TO_SHAPE = str.maketrans("23456789", "11111111")


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in _PATTERNS.values())


def is_word(cell: str) -> bool:
    return cell.lower() not in NO_NUMBER and not is_number(cell) and cell != UNCALCULATED


def mostly_numbers(cells: Iterable[str]) -> bool:
    votes = [not is_word(cell) for cell in cells if cell.lower() not in NO_NUMBER]
    return 2 * sum(votes) >= len(votes) > 0


def have_one_unit(cells: Iterable[str]) -> bool:
    """Whether these are numbers in all but a sign that they share, as in 39 mm, $5 or 12%."""
    matches = [_WITH_UNIT.fullmatch(cell) for cell in cells if cell.lower() not in NO_NUMBER]
    units = {match.groups() for match in matches if match}
    return all(matches) and len(units) == 1 and any(units.pop())


def _shapes(batch: list[str]) -> list[str]:
    """Those of the cells that are not missing, each once."""
    shapes = set("\0".join(batch).translate(_TO_SHAPE).split("\0"))
    return [shape for shape in shapes if shape.lower() not in NO_NUMBER]


def possible_marks(cells: Iterable[str]) -> list[str]:
    """The decimal marks with which every one of the cells is a number or missing."""
    marks = list(_PATTERNS)
    for shapes in map(_shapes, in_batches(cells)):
        marks = [mark for mark in marks if all(map(_PATTERNS[mark].fullmatch, shapes))]
        if not marks:
            break
    return marks


def marks_in(cells: Iterable[str]) -> set[str]:
    texts = ("".join(_shapes(batch)) for batch in in_batches(cells))
    return {mark for text in texts for mark in _PATTERNS if mark in text}


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def read_numbers(cells: Iterable[str], mark: str) -> Floats:
    """For cells of which `mark` is among the `possible_marks`. A missing one is NaN."""
    texts = ("\n".join(batch).translate(_TO_PYTHON[mark]) for batch in in_batches(cells))
    plain = itertools.chain.from_iterable(text.split("\n") for text in texts)
    return np.fromiter(map(_number, plain), float)


def why_not_numbers(
    name: str, rows: Iterable[object], cells: Callable[[], Iterable[str]]
) -> InputError:
    """For a column of text that is wanted as numbers. `cells` goes through it afresh each time."""
    column = f"column {quoted(name)}"
    for row, cell in zip(rows, cells(), strict=True):
        if is_word(cell):
            mend = "correct or empty that cell"
            if not mostly_numbers(cells()):
                mend = "take any units out of its cells, or pick other columns"
            message = f"Row {row} has {quoted(cell)} in {column}, which must hold numbers; {mend}."
            return InputError("features", message)
    # The first cell that reads in one way only, for each way; or else the first with a mark.
    firsts: dict[str, str] = {}
    for row, cell in zip(rows, cells(), strict=True):
        if set(cell) & {".", ","} and cell.lower() not in NO_NUMBER:
            firsts.setdefault("".join(possible_marks([cell])), f"{quoted(cell)} in row {row}")
    if "." in firsts and "," in firsts:
        both = f"{firsts['.']} and {firsts[',']}"
        return InputError("features", f"The {column} has {both}; keep to one decimal mark.")
    return InputError(
        "decimal",
        f"The {column} has {firsts['.,']}, so it is unclear whether that mark is for decimals or "
        "for thousands; set the decimal mark to point or comma.",
    )
