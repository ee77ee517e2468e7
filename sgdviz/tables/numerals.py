"""Numbers as people write them: 1234.5, 1,234.5, 1.234,5 or 1 234,5."""

import math
import re
from collections.abc import Iterable, Sequence

from sgdviz.common.errors import InputError, quoted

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


def possible_marks(cells: Iterable[str]) -> list[str]:
    """The decimal marks with which every one of the cells is a number or missing."""
    filled = [cell for cell in cells if cell.lower() not in NO_NUMBER]
    return [mark for mark, pattern in _PATTERNS.items() if all(map(pattern.fullmatch, filled))]


def read_numbers(cells: Sequence[str], mark: str) -> list[float]:
    plain = "\n".join(cells).translate(_TO_PYTHON[mark]).split("\n")
    pairs = zip(cells, plain, strict=True)
    return [math.nan if cell.lower() in NO_NUMBER else float(text) for cell, text in pairs]


def why_not_numbers(name: str, cells: dict[object, str]) -> InputError:
    """For a column of text, by row, that is wanted as numbers."""
    column = f"column {quoted(name)}"
    for row, cell in cells.items():
        if is_word(cell):
            mend = "correct or empty that cell"
            if not mostly_numbers(cells.values()):
                mend = "take any units out of its cells, or pick other columns"
            message = f"Row {row} has {quoted(cell)} in {column}, which must hold numbers; {mend}."
            return InputError("features", message)
    # The first cell that reads in one way only, for each way; or else the first with a mark.
    firsts: dict[str, str] = {}
    for row, cell in cells.items():
        if set(cell) & {".", ","}:
            firsts.setdefault("".join(possible_marks([cell])), f"{quoted(cell)} in row {row}")
    if "." in firsts and "," in firsts:
        both = f"{firsts['.']} and {firsts[',']}"
        return InputError("features", f"The {column} has {both}; keep to one decimal mark.")
    return InputError(
        "decimal",
        f"The {column} has {firsts['.,']}, so it is unclear whether that mark is for decimals or "
        "for thousands; set decimal to point or comma.",
    )
