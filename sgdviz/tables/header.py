"""Which row names a table's columns, if any does, and where its data begin."""

import itertools
import statistics
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from sgdviz.common.errors import InputError, quoted
from sgdviz.tables import numerals
from sgdviz.tables.limits import check_size
from sgdviz.tables.packed import Rows
from sgdviz.tables.separators import SPACES, WIDE_GAPS, count_numbers

#: What a column is called, before its number: under a gap in the header, and with no header.
UNNAMED, NUMBERED = "unnamed ", "column "
TOO_FEW_ROWS = "The table needs a row of column names and rows of data under it."
_YEARS = range(1800, 2200)
#: A few of the rows.
Sample = list[list[str]]


class Header(NamedTuple):
    names: list[str]
    #: The row as it was written, to know it if it comes again. Empty where the file has none.
    written: list[str]
    #: The index of the first row under it.
    data_start: int
    #: The indices of the columns that hold numbers.
    numeric: list[int]


def filled(row: list[str]) -> int:
    return len(row) - row.count("")


def is_numbered(names: Iterable[str]) -> bool:
    """Whether these are the names that a table with no header gets."""
    return all(name.startswith(NUMBERED) for name in names)


def _width(row: list[str]) -> int:
    """Up to the last cell that is filled."""
    return max((at + 1 for at, cell in enumerate(row) if cell), default=0)


def cells_at(row: list[str], columns: list[int]) -> list[str]:
    return [row[at] for at in columns if at < len(row) and row[at]]


def _count_up(cells: list[str]) -> bool:
    """Whether these are whole numbers that rise in equal steps, as 0, 1, 2 and years do."""
    if not cells or not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return False
    steps = {int(after) - int(before) for before, after in itertools.pairwise(cells)}
    if not steps:
        return cells == ["0"]
    return len(steps) == 1 and min(steps) > 0


def _has_words_over_numbers(row: list[str], numeric: list[int]) -> bool:
    cells = cells_at(row, numeric)
    words, numbers = sum(map(numerals.is_word, cells)), count_numbers(cells)
    # Fewer words are slips in a row of data, unless it runs as in id,2019,2020,2021.
    return words > 0 and (words >= numbers or _count_up(cells[words:]))


def _has_numbers_as_names(row: list[str], below: Sample, numeric: list[int]) -> bool:
    """As in 0,1,2,species. Counting up is not enough: something else must set the row apart."""
    numbers = cells_at(row, numeric)
    if not below or not _count_up(numbers):
        return False
    are_years = int(numbers[0]) in _YEARS and int(numbers[-1]) - int(numbers[0]) < 100
    are_places = numbers == [str(place) for place in range(len(numbers))]
    if are_years:
        firsts = (cell for other in below for cell in cells_at(other, numeric[:1]))
        return not any(cell.isdecimal() and int(cell[:9]) in _YEARS for cell in firsts)
    if are_places and (len(numbers) > 3 or not row[0]):
        return True
    for at, (name, *cells) in enumerate(itertools.zip_longest(row, *below, fillvalue="")):
        if at in numeric:
            is_apart = are_places and all("." in cell for cell in cells if numerals.is_number(cell))
        else:
            classes = Counter(cells)
            recur = len(classes) > 1 and min(classes.values()) > 1
            is_apart = name not in classes and (recur or (are_places and len(classes) < len(cells)))
        if name and is_apart:
            return True
    return False


def _first_data_row(rows: Rows, numeric: list[int], usual: int) -> int:
    """The first with numbers in their columns that is fuller than a title like "Year: 2020"."""
    for index, row in enumerate(rows):
        is_full = filled(row) >= usual or count_numbers(row) > usual // 2
        has_numbers = count_numbers(cells_at(row, numeric)) > 0 and not row[0].startswith("# ")
        if is_full and has_numbers and not _has_words_over_numbers(row, numeric):
            return index
    return len(rows)


def _fullest_names(rows: Rows, first: int, numeric: list[int], usual: int) -> int | None:
    """Of rows as full as each other, one after a gap wins: what came before it was a title."""
    best, found = usual // 2, None
    for index, row in enumerate(itertools.islice(rows, first)):
        if _has_words_over_numbers(row, numeric):
            follows_gap = found is not None and not any(rows[index - 1])
            if filled(row) > best or (filled(row) == best and follows_gap):
                best, found = filled(row), index
    return found


def _nearest_names(rows: Rows, first: int, usual: int) -> int | None:
    """Between spaces a title falls into words too, so the fullest row means nothing."""
    for index in reversed(range(first)):
        row = rows[index]
        words = sum(map(numerals.is_word, row))
        if row[:1] == ["#"]:  # A comment, which is where NumPy writes the names.
            is_header = len(row) == usual + 1
        else:
            touches_data = index == first - 1
            is_header = 2 * words > len(row) and (touches_data or len(row) in (usual, usual - 1))
        if is_header:
            return index
    return None


def _is_data_with_a_slip(row: list[str], below: Sample, numeric: list[int]) -> bool:
    """Unlike a header, it has a number, and a class that comes again further down."""
    words = [(at, cell) for at, cell in enumerate(row) if cell and at not in numeric]
    recurs = any(other[at : at + 1] == [cell] for at, cell in words for other in below)
    return recurs and count_numbers(row) > 0 and row not in below


def _lacks_name_over_row_names(names: list[str], data: Sample, separator: str) -> bool:
    """R's write.table starts each row with a name or number of its own, under no heading."""
    if not separator or not data or any(len(row) != len(names) + 1 for row in data):
        return False
    firsts = [row[0] for row in data]
    if len(set(firsts)) < len(firsts) or not any(row[-1] for row in data):
        return False
    if all(map(numerals.is_word, firsts)):
        return True
    # Among commas, a cell too many is more often the half of a decimal number.
    counts_rows = firsts == [str(number + 1) for number in range(len(firsts))]
    return counts_rows or (separator != "," and all(map(str.isdecimal, firsts)))


def _checked(names: list[str]) -> list[str]:
    check_size(columns=len(names))
    names = [name or f"{UNNAMED}{at + 1}" for at, name in enumerate(names)]
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise InputError("file", f"Two columns are called {quoted(name)}; rename one of them.")
    return names


def find_header(rows: Rows, separator: str) -> Header:
    sample = list(itertools.islice(filter(any, rows), 200))
    if len(sample) < 2:
        raise InputError("file", TOO_FEW_ROWS)
    lower = sample[len(sample) // 3 or 1 :]
    lower = [row for row in lower if count_numbers(row)] or lower
    columns = enumerate(itertools.zip_longest(*lower, fillvalue=""))
    numeric = [at for at, cells in columns if numerals.mostly_numbers(cells)]
    if not numeric:
        raise InputError(
            "file",
            "No column holds plain numbers; separate the columns by commas, semicolons, tabs or "
            "spaces, and leave units out of the cells.",
        )
    usual, is_spaced = statistics.median_high(map(filled, lower)), separator in (SPACES, WIDE_GAPS)
    first = _first_data_row(rows, numeric, usual)
    if is_spaced:
        found = _nearest_names(rows, first, usual)
    else:
        found = _fullest_names(rows, first, numeric, usual)
    data = [row for row in itertools.islice(rows, first, first + 200) if count_numbers(row)]
    if found is not None and _is_data_with_a_slip(rows[found], data, numeric):
        found = None
    if found is None and data and _has_numbers_as_names(data[0], data[1:], numeric):
        found = first
    if found is None:
        # With no header to start from, rows with gaps or slips above the first sound one are data.
        while first > 0 and len(rows[first - 1]) >= usual and count_numbers(rows[first - 1]):
            first -= 1
        width = max(map(_width, lower))
        return Header(_checked([f"{NUMBERED}{n + 1}" for n in range(width)]), [], first, numeric)
    names = rows[found][: rows.widest]  # Any beyond are only formatting.
    if is_spaced and names[0] == "#" and len(names) > usual:
        del names[0]
    if not names[0].startswith("# of"):
        names[0] = names[0].removeprefix("# ")
    if _lacks_name_over_row_names(names, data, separator):
        names.insert(0, "")
    return Header(_checked(names), rows[found], found + 1, numeric)
